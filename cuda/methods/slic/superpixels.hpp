#pragma once

#include <optional>

#include "cuda/methods/slic/clustering.hpp"
#include "cuda/methods/slic/fragments.hpp"
#include "cuda/methods/slic/joiner.hpp"

namespace felzen::slic {

struct Settings {
  double segments;
  float compactness = float(Slic{}.compactness);
  int iterations = Slic{}.iterations;
  bool connected = true;  ///< Otherwise the clusters are the result, in whatever pieces.
  /// The least area, as a share of the mean. When absent, each cluster keeps its largest piece.
  std::optional<double> min_size_factor{};
  /// A mask that cuts through many cells leaves too many superpixels, unless some are joined.
  bool join_surplus = false;
};

/// SLIC, for the methods that start from it too.
class Superpixels {
 public:
  explicit Superpixels(Executor& executor);

  /// The same pixels with R, G and B in the places of L, a and b, valid until the next call.
  PixelMap<Lab> unconverted(const PixelMap<Rgb>& image);

  /// Waits.
  void run(const PixelMap<Lab>& image, bool may_be_masked, const Settings& settings,
           const LabelTarget& target);

 private:
  u32 count_unmasked(const PixelMap<Lab>& image);

  Executor& executor_;
  Clustering clustering_;
  FragmentAbsorber fragments_;
  Joiner joiner_;
  Renumberer renumberer_;
  Buffer<u32> unmasked_;
  Buffer<Lab> unconverted_;
};

}  // namespace felzen::slic
