// The filters that give fuzzy c-means its tolerance of noise.
#pragma once

#include <vector>

#include "cuda/core/label_map.hpp"
#include "cuda/image/pixel_reader.hpp"

namespace felzen::fcm {

/// Replaces each pixel's grey by a weighted mean of those around it. Results are whole levels from
/// 0 to 255, negative where masked, in the executor's memory until the next call.
class LevelFilter {
 public:
  explicit LevelFilter(Executor& executor);

  /// FGFCM: the 8 neighbours, weighted by their closeness in grey. `spread` is lambda_g.
  LabelMap local(const PixelMap<Rgb>& image, float spread);
  /// An 11 x 11 window, weighted by the structural similarity of 5 x 5 patches.
  LabelMap non_local(const PixelMap<Rgb>& image);
  /// How many pixels have each level. Waits.
  std::vector<u32> histogram(const LabelMap& levels);

 private:
  Executor& executor_;
  Buffer<float> padded_;
  Buffer<i32> moments_;
  Buffer<i32> levels_;
  Buffer<u32> histogram_;
};

}  // namespace felzen::fcm
