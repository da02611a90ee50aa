#include "cuda/video/pyramid.hpp"

#include "cuda/core/colour.hpp"
#include "cuda/runtime/vectorised_for_each.cuh"

namespace felzen {
namespace {

// The mean of all channels, which needs no knowledge of what they are.
struct ReadBrightness {
  const Source* calibrated;
  BytePlane brightness;

  FELZEN_HD void operator()(int y, int begin, int end) const {
    const Source source = *calibrated;
    u8* const grey = brightness.row(y);
    if (source.type == SampleType::u8 && source.strides.pixel == 3 && source.colours == 3 &&
        source.samples_are_levels() && !source.may_be_masked()) {
      const u8* const samples = source.address<u8>(0, y, 0);
      FELZEN_SIMD
      for (i64 x = begin; x < end; ++x)
        grey[x] = u8(u16(samples[3 * x] + samples[3 * x + 1] + samples[3 * x + 2] + 1) / 3);
      return;
    }
    visit_sample_type(source.type, [&](auto zero) {
      for (int x = begin; x < end; ++x) {
        float sum = 0;
        for (int c = 0; c < source.colours; ++c) sum += source.level<decltype(zero)>(x, y, c);
        grey[x] = u8(quantised(sum / float(source.colours), 255));
      }
    });
  }
};

struct Halve {
  BytePlane from;
  BytePlane to;

  FELZEN_HD void operator()(int y, int begin, int end) const {
    const u8* const upper = from.row(2 * y);
    const u8* const lower = from.row(2 * y + 1);
    u8* const out = to.row(y);
    FELZEN_SIMD
    for (i64 x = begin; x < end; ++x)
      out[x] = u8((upper[2 * x] + upper[2 * x + 1] + lower[2 * x] + lower[2 * x + 1] + 2) / 4);
  }
};

}  // namespace

void Pyramid::build(Executor& executor, const Source& shape, const Source* calibrated) {
  bytes_.reserve(std::size_t{shape.pixels()} * 4 / 3 + 1);
  width_ = shape.width;
  height_ = shape.height;
  for (levels_ = 1; lesser(width_, height_) >> levels_ >= kLeastSide;) ++levels_;
  for_each_span_vectorised(executor, width_, height_, 1, ReadBrightness{calibrated, brightness(0)});
  for (int level = 1; level < levels_; ++level) {
    const BytePlane half = brightness(level);
    for_each_span_vectorised(executor, half.width, half.height, 1,
                             Halve{brightness(level - 1), half});
  }
}

BytePlane Pyramid::brightness(int level) const {
  BytePlane plane{bytes_.data(), width_, height_};
  for (; level > 0; --level) plane = {plane.row(plane.height), plane.width / 2, plane.height / 2};
  return plane;
}

}  // namespace felzen
