// The blur on the CPU, a row at a time, in vectors.
#pragma once

#include <cstddef>

#include <felzen/memory.hpp>
#include "cuda/core/blur.hpp"
#include "host/base/thread_pool.hpp"

namespace felzen {

/// Rows are read and written in whole blocks, so each needs this many spare floats at its end.
inline constexpr int kRowPadding = 64;

/// Blurs `rows` rows of `count` levels across their neighbours `step` floats away, and packs them
/// `to_pitch` apart.
void blur_rows(const Blur& blur, bool masked, const float* from, std::ptrdiff_t from_pitch,
               std::ptrdiff_t step, int count, int rows, float* to, std::ptrdiff_t to_pitch);

/// An image, blurred along x.
class RowBlur {
 public:
  /// Tiles share rows with those above and below. Once the radius makes that a large part of
  /// their work, all rows are blurred here, once.
  void prepare(const Source& source, const Blur& blur, ThreadPool& pool);

  /// The floats of scratch memory that reading `count` columns takes.
  static std::size_t scratch_size(const Blur& blur, int count);

  /// Writes `count` levels from column `left` for `rows` rows from `top`, which may lie outside
  /// the image. Columns outside the image get unspecified values.
  void read(int channel, int left, int count, int top, int rows, float* to, float* scratch) const;

  const Source& source() const { return source_; }
  const Blur& blur() const { return blur_; }
  std::size_t bytes() const { return planes_.bytes(); }

 private:
  void compute(int channel, int left, int count, int top, int rows, float* to,
               float* scratch) const;
  float* stored_row(int channel, int y) const;

  Source source_{};
  Blur blur_{};
  bool stored_ = false;
  Buffer<float> planes_;
  Buffer<float> scratch_;
};

}  // namespace felzen
