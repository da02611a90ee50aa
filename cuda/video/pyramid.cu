#include "cuda/video/pyramid.hpp"

#include "cuda/runtime/vectorised_for_each.cuh"

namespace felzen {
namespace {

struct ReadColours {
  const Source* calibrated;
  BytePlane colours[3];
  BytePlane brightness;

  FELZEN_HD static u8 colour_at(const Source& source, int x, int y, int channel) {
    float sum = 0;
    int count = 0;
    for (int c = lesser(channel, source.colours - 1); c < source.colours; c += 3, ++count)
      sum += level_at(source, x, y, c);
    const float level = sum / float(count) + 0.5f;
    return level > 0 ? u8(lesser(level, 255.f)) : 0;  // Also for NaN.
  }

  FELZEN_HD void operator()(int y, int begin, int end) const {
    const Source source = *calibrated;
    u8* const red = colours[0].row(y);
    u8* const green = colours[1].row(y);
    u8* const blue = colours[2].row(y);
    if (source.type == SampleType::u8 && source.colours == 3 && source.samples_are_levels() &&
        !source.may_be_masked()) {
      const u8* const samples = source.address<u8>(0, y, 0);
      u8* const first = source.bgr ? blue : red;
      u8* const last = source.bgr ? red : blue;
      FELZEN_SIMD
      for (i64 x = begin; x < end; ++x) {
        first[x] = samples[3 * x];
        green[x] = samples[3 * x + 1];
        last[x] = samples[3 * x + 2];
      }
    } else {
      for (int x = begin; x < end; ++x) {
        red[x] = colour_at(source, x, y, 0);
        green[x] = source.colours == 1 ? red[x] : colour_at(source, x, y, 1);
        blue[x] = source.colours == 1 ? red[x] : colour_at(source, x, y, 2);
      }
    }
    u8* const grey = brightness.row(y);
    FELZEN_SIMD
    for (int x = begin; x < end; ++x) grey[x] = u8((red[x] + 2 * green[x] + blue[x] + 2) / 4);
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

std::size_t Pyramid::resize(int width, int height) {
  const std::size_t bytes = std::size_t(width) * height * 13 / 3 + 1;
  bytes_.reserve(bytes);
  width_ = width;
  height_ = height;
  for (levels_ = 1; lesser(width, height) >> levels_ >= kLeastSide;) ++levels_;
  return bytes;
}

void Pyramid::build(Executor& executor, const Source& shape, const Source* calibrated) {
  resize(shape.width, shape.height);
  for_each_span_vectorised(
      executor, width_, height_, 1,
      ReadColours{calibrated, {colour(0), colour(1), colour(2)}, brightness(0)});
  for (int level = 1; level < levels_; ++level) {
    const BytePlane half = brightness(level);
    for_each_span_vectorised(executor, half.width, half.height, 1,
                             Halve{brightness(level - 1), half});
  }
}

void Pyramid::copy(Executor& executor, const Pyramid& other) {
  const std::size_t bytes = resize(other.width_, other.height_);
  executor.copy(bytes_.data(), other.bytes_.data(), bytes);
}

BytePlane Pyramid::colour(int channel) const {
  return {bytes_.data() + std::size_t(width_) * height_ * channel, width_, height_};
}

BytePlane Pyramid::brightness(int level) const {
  BytePlane plane = colour(3);
  for (; level > 0; --level) plane = {plane.row(plane.height), plane.width / 2, plane.height / 2};
  return plane;
}

}  // namespace felzen
