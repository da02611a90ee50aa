#include "cuda/methods/ers/prefilter.hpp"

#include "cuda/runtime/for_each.cuh"

namespace felzen::ers {
namespace {

using Sums = Prefilter::Sums;

struct Level {
  Sums* sums;
  int width;
  int height;

  FELZEN_HD Sums& at(int x, int y) const { return sums[std::size_t(y) * width + x]; }
};

struct Pixels {
  PixelMap<Rgb> image;
  int width;
  int height;

  FELZEN_HD Sums at(int x, int y) const {
    const Rgb pixel = image.row(y)[x];
    if (pixel.masked()) return {};
    return {{u64(pixel.channel(0)), u64(pixel.channel(1)), u64(pixel.channel(2)), 1}};
  }
};

/// Mirrors without repeating the border, for a place at most 2 outside.
FELZEN_HD int mirrored(int at, int size) {
  if (size <= 2) return at & (size - 1);
  return at < 0 ? -at : lesser(at, 2 * size - 2 - at);
}

/// 1, 4, 6, 4, 1.
FELZEN_HD u64 tap(int offset) {
  if (offset == 0) return 6;
  return offset % 2 ? 4 : 1;
}

FELZEN_HD void add(Sums& total, const Sums& term, u64 weight) {
  for (int i = 0; i < 4; ++i) total.of[i] += weight * term.of[i];
}

template <class From>
struct Reduce {
  From from;
  Level to;

  FELZEN_HD void operator()(int y, int begin, int end) const {
    for (int x = begin; x < end; ++x) {
      Sums total{};
      for (int dy = -2; dy <= 2; ++dy)
        for (int dx = -2; dx <= 2; ++dx)
          add(total, from.at(mirrored(2 * x + dx, from.width), mirrored(2 * y + dy, from.height)),
              tap(dx) * tap(dy));
      to.at(x, y) = total;
    }
  }
};

/// Blurs an image of the given size that holds `coarse` at even places and zeros between.
FELZEN_HD Sums expanded(const Level& coarse, int x, int y, int width, int height) {
  Sums total{};
  for (int dy = -2 + y % 2; dy <= 2; dy += 2)
    for (int dx = -2 + x % 2; dx <= 2; dx += 2)
      add(total, coarse.at(mirrored(x + dx, width) / 2, mirrored(y + dy, height) / 2),
          tap(dx) * tap(dy));
  return total;
}

struct Expand {
  Level from;
  Level to;

  FELZEN_HD void operator()(int y, int begin, int end) const {
    for (int x = begin; x < end; ++x) to.at(x, y) = expanded(from, x, y, to.width, to.height);
  }
};

struct ExpandToPixels {
  Level from;
  PixelMap<Rgb> image;
  Rgb* result;

  FELZEN_HD void operator()(int y, int begin, int end) const {
    for (int x = begin; x < end; ++x) {
      Rgb pixel = image.row(y)[x];
      if (!pixel.masked()) {
        const Sums total = expanded(from, x, y, image.width, image.height);
        const u64 weight = total.of[3];
        pixel.bits = 0;
        for (int c = 0; c < 3; ++c) pixel.bits |= u32((total.of[c] + weight / 2) / weight) << 8 * c;
      }
      result[std::size_t(y) * image.width + x] = pixel;
    }
  }
};

}  // namespace

Prefilter::Prefilter(Executor& executor)
    : executor_(executor), pyramid_(executor.space()), result_(executor.space()) {}

PixelMap<Rgb> Prefilter::run(const PixelMap<Rgb>& image, int levels) {
  if (levels == 0) return image;
  const Executor::Stage stage(executor_, "prefilter");
  Level pyramid[kMostLevels];
  std::size_t starts[kMostLevels + 1] = {};
  for (int i = 0; i < levels; ++i) {
    pyramid[i] = {nullptr, divide_up(image.width, 2 << i), divide_up(image.height, 2 << i)};
    starts[i + 1] = starts[i] + std::size_t(pyramid[i].width) * pyramid[i].height;
  }
  pyramid_.reserve(starts[levels]);
  for (int i = 0; i < levels; ++i) pyramid[i].sums = pyramid_.data() + starts[i];

  const auto fill = [&](const auto& level, const auto& functor) {
    for_each_span(executor_, level.width, level.height, 1, functor);
  };
  fill(pyramid[0], Reduce<Pixels>{{image, image.width, image.height}, pyramid[0]});
  for (int i = 1; i < levels; ++i) fill(pyramid[i], Reduce<Level>{pyramid[i - 1], pyramid[i]});
  for (int i = levels - 1; i > 0; --i) fill(pyramid[i - 1], Expand{pyramid[i], pyramid[i - 1]});
  fill(image, ExpandToPixels{pyramid[0], image, result_.reserve(image.pixels())});
  return {result_.data(), image.width, image.height};
}

}  // namespace felzen::ers
