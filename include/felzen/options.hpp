#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <utility>

namespace felzen {

/// Whose blur to reproduce: the radius and the border differ between implementations.
enum class Convention {
  original,      ///< Radius ceil(4 sigma); the border pixel repeats.
  scikit_image,  ///< Radius round(4 sigma); mirrored with the border pixel. k = 0 joins nothing.
  opencv,        ///< Width round(8 sigma + 1), made odd; mirrored without the border pixel.
};

/// A number or a word.
struct Value {
  double number = 0;
  std::string word;

  Value(double value = 0) : number(value) {}
  Value(int value) : number(value) {}
  Value(const char* value) : word(value) {}
  Value(std::string value) : word(std::move(value)) {}
  bool operator==(const Value&) const = default;
};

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
  /// One of `methods()`.
  std::string method = "fh";
  /// The method's own parameters. Those left out have their defaults.
  std::map<std::string, Value, std::less<>> parameters{};

  /// The value in force of one of the method's parameters.
  const Value& parameter(std::string_view name) const;
  /// Whether this is FH without merging.
  bool is_plain_fh() const;
  /// Throws `InvalidInput`, naming the option that is out of bounds.
  void validate() const;
  bool operator==(const Options&) const = default;
};

}  // namespace felzen
