#pragma once

#include "cuda/core/source.hpp"
#include "cuda/runtime/executor.hpp"

namespace felzen {

/// Packed 8-bit levels in an executor's memory.
struct BytePlane {
  u8* levels;
  int width;
  int height;

  FELZEN_HD u8* row(int y) const { return levels + std::size_t(y) * width; }
};

/// A frame's brightness in 8 bits, at ever halved sizes. Masked pixels are black.
class Pyramid {
 public:
  /// No level but the first has a shorter side.
  static constexpr int kLeastSide = 32;

  explicit Pyramid(Space space) : bytes_(space) {}

  /// `calibrated` is the packed `shape` with its range set, in the executor's memory.
  void build(Executor& executor, const Source& shape, const Source* calibrated);

  int width() const { return width_; }
  int height() const { return height_; }
  int levels() const { return levels_; }
  BytePlane brightness(int level) const;

 private:
  Buffer<u8> bytes_;
  int width_ = 0;
  int height_ = 0;
  int levels_ = 0;
};

}  // namespace felzen
