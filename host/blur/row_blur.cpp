#include "host/blur/row_blur.hpp"

#include <algorithm>

#include "host/base/vectorised.hpp"

namespace felzen {
namespace {

constexpr int kBlock = 64;
constexpr std::size_t kCacheLine = 64;
constexpr int kStoredFromRadius = 64;
// Several rows are loaded before any is blurred: a vector load that straddles recent stores would
// wait for them.
constexpr int kRowsAtOnce = 8;

// `blur_at`, with its loops exchanged so that a block of sums stays in registers.
template <bool kMasked>
void blur_block(const Blur& blur, const float* __restrict centre, std::ptrdiff_t step,
                float* __restrict to) {
  float sum[kBlock];
  float before[kBlock];
  float after[kBlock];
  FELZEN_SIMD
  for (int x = 0; x < kBlock; ++x) {
    sum[x] = blur.taps[0] * centre[x];
    if (kMasked) before[x] = after[x] = centre[x];
  }
  for (int i = 1; i <= blur.radius; ++i) {
    const float tap = blur.taps[i];
    const float* low = centre - i * step;
    const float* high = centre + i * step;
    FELZEN_SIMD
    for (int x = 0; x < kBlock; ++x) {
      if constexpr (kMasked) {
        before[x] = unmasked_or(low[x], before[x]);
        after[x] = unmasked_or(high[x], after[x]);
        sum[x] = add_tap(sum[x], tap, before[x], after[x]);
      } else {
        sum[x] = add_tap(sum[x], tap, low[x], high[x]);
      }
    }
  }
  FELZEN_SIMD
  for (int x = 0; x < kBlock; ++x) to[x] = sum[x];
}

// A step known at compile time becomes shuffles; any other, scalar loads.
template <int kStep, class T>
void convert(const Source& source, const T* __restrict from, std::ptrdiff_t step, int count,
             float* __restrict to) {
  if (kStep) step = kStep;
  if (sizeof(T) == 1 && source.samples_are_levels()) {
    for (int x = 0; x < count; ++x) to[x] = float(from[x * step]);
  } else {
    const Source local = source;
    for (int x = 0; x < count; ++x) to[x] = local.to_level(from[x * step]);
  }
}

template <class T>
void blank_masked(const T* __restrict keep, std::ptrdiff_t step, int count, float* __restrict to) {
  if (step == 1) {
    for (int x = 0; x < count; ++x) to[x] = keep[x] != 0 ? to[x] : masked_level();
  } else if (step == 4) {
    for (int x = 0; x < count; ++x) to[x] = keep[x * 4] != 0 ? to[x] : masked_level();
  } else {
    for (int x = 0; x < count; ++x) to[x] = keep[x * step] != 0 ? to[x] : masked_level();
  }
}

// `Source::level` for `count` pixels of a row, from `left`, which may lie outside the image.
template <class T>
FELZEN_VECTORISED_NARROW void load_levels(const Source& source, const Blur& blur, int channel,
                                          int left, int count, int y, float* to) {
  const int begin = std::clamp(-left, 0, count);
  const int end = std::clamp(source.width - left, begin, count);
  const int x = left + begin;
  const T* from = source.address<T>(x, y, source.stored_channel(channel));
  const std::ptrdiff_t step = source.strides.pixel / std::ptrdiff_t{sizeof(T)};
  float* const inner = to + begin;
  // A tile's rows are too short for the CPU to see the next ones coming.
  if (y + kRowsAtOnce < source.height && step > 0 && step <= 4) {
    const T* const later = source.address<T>(x, y + kRowsAtOnce, source.stored_channel(channel));
    for (std::ptrdiff_t i = 0; i < (end - begin) * step; i += kCacheLine / sizeof(T))
      __builtin_prefetch(later + i);
  }
  switch (step) {
    case 1:
      convert<1>(source, from, step, end - begin, inner);
      break;
    case 3:
      convert<3>(source, from, step, end - begin, inner);
      break;
    case 4:
      convert<4>(source, from, step, end - begin, inner);
      break;
    default:
      convert<0>(source, from, step, end - begin, inner);
  }
  if (source.alpha) blank_masked(source.address<T>(x, y, source.colours), step, end - begin, inner);
  if (const Strides strides = source.mask_strides; source.mask)
    blank_masked(source.mask + y * strides.row + x * strides.pixel, strides.pixel, end - begin,
                 inner);
  if (blur.border == Border::repeat) {
    std::fill_n(to, begin, *inner);
    std::fill(to + end, to + count, to[end - 1]);
    return;
  }
  const auto beyond = [&](int i) {
    const int stand_in = blur.inside(left + i, source.width);
    const bool loaded = stand_in >= x && stand_in < left + end;
    to[i] = loaded ? to[stand_in - left] : source.level<T>(stand_in, y, channel);
  };
  for (int i = 0; i < begin; ++i) beyond(i);
  for (int i = end; i < count; ++i) beyond(i);
}

}  // namespace

FELZEN_VECTORISED_NARROW void blur_rows(const Blur& blur, bool masked, const float* from,
                                        std::ptrdiff_t from_pitch, std::ptrdiff_t step, int count,
                                        int rows, float* to, std::ptrdiff_t to_pitch) {
  for (int y = 0; y < rows; ++y, from += from_pitch, to += to_pitch) {
    for (int x = 0; x < count; x += kBlock) {
      if (masked)
        blur_block<true>(blur, from + x, step, to + x);
      else
        blur_block<false>(blur, from + x, step, to + x);
    }
  }
}

std::size_t RowBlur::scratch_size(const Blur& blur, int count) {
  return kRowsAtOnce * std::size_t(count + 2 * blur.radius) + kRowPadding;
}

void RowBlur::prepare(const Source& source, const Blur& blur, ThreadPool& pool) {
  source_ = source;
  blur_ = blur;
  stored_ = blur.radius >= kStoredFromRadius;
  if (!stored_) return;
  const std::size_t rows = std::size_t(source.colours) * source.height;
  planes_.reserve(rows * (source.width + 2));
  const int count = source.width + 2;
  const std::size_t per_worker = count + kRowPadding + scratch_size(blur, count);
  scratch_.reserve(per_worker * pool.threads());
  pool.run(rows, [&](std::size_t row, int worker) {
    const int channel = int(row / source.height);
    const int y = int(row % source.height);
    float* const padded = scratch_.data() + worker * per_worker;
    compute(channel, -1, count, y, 1, padded, padded + count + kRowPadding);
    std::copy_n(padded, count, stored_row(channel, y) - 1);
  });
}

void RowBlur::read(int channel, int left, int count, int top, int rows, float* to,
                   float* scratch) const {
  const auto row = [&](int y) { return to + std::ptrdiff_t{y - top} * count; };
  const int begin = std::max(top, 0);
  const int end = std::min(top + rows, source_.height);
  if (!stored_) compute(channel, left, count, begin, end - begin, row(begin), scratch);
  // The stand-in of a row beyond the image is never farther from the edge than that row.
  for (int y = top; y < top + rows; ++y) {
    const int inside = blur_.inside(y, source_.height);
    if (stored_ || inside != y)
      std::copy_n(stored_ ? stored_row(channel, inside) + left : row(inside), count, row(y));
  }
}

void RowBlur::compute(int channel, int left, int count, int top, int rows, float* to,
                      float* scratch) const {
  const int radius = blur_.radius;
  const std::ptrdiff_t pitch = count + 2 * radius;
  for (int first = 0; first < rows; first += kRowsAtOnce) {
    const int batch = std::min(kRowsAtOnce, rows - first);
    visit_sample_type(source_.type, [&](auto zero) {
      for (int i = 0; i < batch; ++i)
        load_levels<decltype(zero)>(source_, blur_, channel, left - radius, int(pitch),
                                    top + first + i, scratch + i * pitch);
    });
    std::fill_n(scratch + batch * pitch, kRowPadding, 0.f);
    blur_rows(blur_, source_.may_be_masked(), scratch + radius, pitch, 1, count, batch,
              to + std::ptrdiff_t{first} * count, count);
  }
}

float* RowBlur::stored_row(int channel, int y) const {
  return planes_.data() + (std::size_t(channel) * source_.height + y) * (source_.width + 2) + 1;
}

}  // namespace felzen
