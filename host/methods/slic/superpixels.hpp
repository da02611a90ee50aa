#pragma once

#include "host/methods/slic/clustering.hpp"
#include "host/methods/slic/fragments.hpp"

namespace felzen::slic {

struct Settings {
  double segments = 1024;
  float compactness = 10;
  int iterations = 10;
};

/// SLIC, for the methods that start from it too.
class Superpixels {
 public:
  explicit Superpixels(Executor& executor);

  /// Waits.
  void run(const PixelMap<Lab>& image, bool may_be_masked, const Settings& settings,
           const LabelTarget& target);

 private:
  u32 count_unmasked(const PixelMap<Lab>& image);

  Executor& executor_;
  Clustering clustering_;
  FragmentAbsorber fragments_;
  Buffer<u32> unmasked_;
};

}  // namespace felzen::slic
