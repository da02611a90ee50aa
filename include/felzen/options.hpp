#pragma once

#include <felzen/merge_options.hpp>
#include <felzen/method_options.hpp>

namespace felzen {

/// Whose blur to reproduce: the radius and the border differ between implementations.
enum class Convention {
  original,      ///< Radius ceil(4 sigma); the border pixel repeats.
  scikit_image,  ///< Radius round(4 sigma); mirrored with the border pixel. k = 0 joins nothing.
  opencv,        ///< Width round(8 sigma + 1), made odd; mirrored without the border pixel.
};

/// An image is blurred, a method divides it, and merging may join some of the segments:
///
///     Options{.sigma = 1, .method = Slic{.segments = 400}, .merge = GreedyMerging{.cost = 0.5}}
struct Options {
  /// Gaussian blur in pixels, 0 to `kMaxSigma`. Higher gives smoother outlines.
  float sigma = 0.8f;
  /// Scale, in the 0..255 units of an 8-bit image. Higher gives fewer, larger segments.
  float k = 300;
  /// Segments of fewer pixels join a neighbour.
  int min_size = 20;
  /// Neighbours per pixel: 8 or 4.
  int connectivity = 8;
  /// The first segment's label: 0 or 1.
  int start_label = 0;
  Convention convention = Convention::original;
  AnyMethod method{};
  AnyMerging merge{};
  /// Merge until exactly this many segments are left. 0 stops at the threshold in `merge`.
  int merge_to = 0;

  /// Whether these options ask for merging even without markers.
  bool merges() const;
  bool is_plain_fh() const { return std::holds_alternative<Fh>(method) && !merges(); }
  /// Throws `InvalidInput`, naming the option that is out of bounds.
  void validate() const;
  bool operator==(const Options&) const = default;
};

}  // namespace felzen
