#pragma once

#include "cuda/image/pixel_reader.hpp"

namespace felzen::ers {

/// Goes down a Gaussian pyramid and up again, in integers, and rounds once.
class Prefilter {
 public:
  /// With more, the sums would not fit 64 bits.
  static constexpr int kMostLevels = 3;

  explicit Prefilter(Executor& executor);

  /// Masked pixels stay masked, and colour no others. Valid until the next call.
  PixelMap<Rgb> run(const PixelMap<Rgb>& image, int levels);

  /// R, G, B and the weight of the unmasked pixels among them.
  struct Sums {
    u64 of[4];
  };

 private:
  Executor& executor_;
  Buffer<Sums> pyramid_;
  Buffer<Rgb> result_;
};

}  // namespace felzen::ers
