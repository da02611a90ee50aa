#include "cuda/methods/fcm/level_filter.hpp"

#include <numbers>

#include "cuda/methods/fcm/centres.hpp"
#include "cuda/primitives/region_walks.cuh"
#include "cuda/runtime/vectorised_for_each.cuh"

namespace felzen::fcm {
namespace {

constexpr int kPatchRadius = 2;
constexpr int kPatchPixels = 25;
constexpr int kWindowRadius = 5;

/// exp(-x) for x from 0 to 80, good to 4e-6, and alike on every device.
FELZEN_HD float decay(float x) {
  const float power = x * -std::numbers::log2e_v<float>;
  const i32 whole = i32(power - 0.5f);
  const float t = (power - float(whole)) * std::numbers::ln2_v<float>;
  const float series = 1 + t * (1 + t * (0.5f + t * (1 / 6.f + t * (1 / 24.f + t * (1 / 120.f)))));
  return series * bit_cast<float>((whole + 127) << 23);
}

/// Grey levels with the border repeated, wide enough for whole vectors.
struct PaddedGrey {
  float* grey;     ///< 0 where masked.
  float* present;  ///< 1, or 0 where masked.
  int width;
  int height;
  int margin;

  FELZEN_HD int stride() const { return divide_up(width, kCpuLanes) * kCpuLanes + 2 * margin; }
  FELZEN_HD int rows() const { return height + 2 * margin; }
  FELZEN_HD std::size_t size() const { return std::size_t(stride()) * rows(); }
  FELZEN_HD std::ptrdiff_t index(int x, int y) const {
    return std::ptrdiff_t{y + margin} * stride() + x + margin;
  }
};

struct Pad {
  PixelMap<Rgb> image;
  PaddedGrey to;

  FELZEN_HD void operator()(int row, int begin, int end) const {
    const Rgb* const from = image.row(lesser(greater(row - to.margin, 0), image.height - 1));
    const std::size_t first = std::size_t(row) * to.stride();
    for (int column = begin; column < end; ++column) {
      const Rgb pixel = from[lesser(greater(column - to.margin, 0), image.width - 1)];
      to.grey[first + column] = pixel.masked() ? 0 : float(pixel.grey());
      to.present[first + column] = pixel.masked() ? 0 : 1;
    }
  }
};

PaddedGrey pad(Executor& executor, const PixelMap<Rgb>& image, int margin, Buffer<float>& buffer) {
  PaddedGrey padded{nullptr, nullptr, image.width, image.height, margin};
  padded.grey = buffer.reserve(2 * padded.size());
  padded.present = padded.grey + padded.size();
  for_each_span(executor, padded.stride(), padded.rows(), 1, Pad{image, padded});
  return padded;
}

struct FilterJob {
  PaddedGrey image;
  i32* levels;
  float spread = 0;
  i32* sums = nullptr;       ///< Of each patch, indexed as the image is.
  i32* variances = nullptr;  ///< Times the square of the patch's area.
};

/// Weighted means for `kLanes` pixels of a row.
template <int kLanes>
struct Lanes {
  FilterJob job;

  FELZEN_HD u32 per_row() const { return u32(divide_up(job.image.width, kLanes)); }
  FELZEN_HD std::size_t count() const { return std::size_t{per_row()} * job.image.height; }
  FELZEN_HD int x_of(std::size_t i) const { return int(u32(i) % per_row()) * kLanes; }
  FELZEN_HD int y_of(std::size_t i) const { return int(u32(i) / per_row()); }

  FELZEN_HD void store(int x, int y, const float* moments, const float* weights) const {
    const PaddedGrey& image = job.image;
    const std::ptrdiff_t at = image.index(x, y);
    i32 levels[kLanes];
    FELZEN_SIMD
    for (int lane = 0; lane < kLanes; ++lane) {
      const float own = image.grey[at + lane];
      const float mean = weights[lane] > 0 ? moments[lane] / weights[lane] : own;
      levels[lane] = image.present[at + lane] > 0 ? i32(quantised(mean, 255)) : kMaskedLabel;
    }
    for (int lane = 0; lane < lesser(kLanes, image.width - x); ++lane)
      job.levels[std::size_t(y) * image.width + x + lane] = levels[lane];
  }
};

template <int kLanes>
struct LocalMean : Lanes<kLanes> {
  FELZEN_HD void operator()(std::size_t i) const {
    const PaddedGrey& image = this->job.image;
    const std::ptrdiff_t at = image.index(this->x_of(i), this->y_of(i));
    const auto neighbour = [&](int n) {
      const int cell = n + int{n >= 4};
      return at + (cell / 3 - 1) * image.stride() + cell % 3 - 1;
    };
    float squares[8][kLanes];
    float total[kLanes] = {};
    float neighbours[kLanes] = {};
    for (int n = 0; n < 8; ++n) {
      FELZEN_KEEP_TURNS_APART;
      const std::ptrdiff_t other = neighbour(n);
      FELZEN_SIMD
      for (int lane = 0; lane < kLanes; ++lane) {
        const float difference = image.grey[other + lane] - image.grey[at + lane];
        squares[n][lane] = difference * difference * image.present[other + lane];
        total[lane] += squares[n][lane];
        neighbours[lane] += image.present[other + lane];
      }
    }
    float scale[kLanes];
    FELZEN_SIMD
    for (int lane = 0; lane < kLanes; ++lane)
      scale[lane] = neighbours[lane] / (this->job.spread * greater(total[lane], 1.f));
    float moments[kLanes] = {};
    float weights[kLanes] = {};
    for (int n = 0; n < 8; ++n) {
      FELZEN_KEEP_TURNS_APART;
      const std::ptrdiff_t other = neighbour(n);
      FELZEN_SIMD
      for (int lane = 0; lane < kLanes; ++lane) {
        const float weight = decay(squares[n][lane] * scale[lane]) * image.present[other + lane];
        moments[lane] += weight * image.grey[other + lane];
        weights[lane] += weight;
      }
    }
    this->store(this->x_of(i), this->y_of(i), moments, weights);
  }
};

// Sums of products of levels stay below 2^24, so floats hold them exactly.
struct PatchMoments {
  FilterJob job;

  FELZEN_HD void operator()(int row, int begin, int end) const {
    const int stride = job.image.stride();
    const std::ptrdiff_t first = std::ptrdiff_t{row + kPatchRadius} * stride + kPatchRadius;
    FELZEN_SIMD
    for (std::ptrdiff_t at = first + begin; at < first + end; ++at) {
      float sum = 0;
      float squares = 0;
      FELZEN_UNROLL_ALWAYS
      for (int dy = -kPatchRadius; dy <= kPatchRadius; ++dy) {
        FELZEN_UNROLL_ALWAYS
        for (int dx = -kPatchRadius; dx <= kPatchRadius; ++dx) {
          const float level = job.image.grey[at + std::ptrdiff_t{dy} * stride + dx];
          sum += level;
          squares += level * level;
        }
      }
      job.sums[at] = i32(sum);
      job.variances[at] = kPatchPixels * i32(squares) - i32(sum) * i32(sum);
    }
  }
};

template <int kLanes>
struct NonLocalMean : Lanes<kLanes> {
  FELZEN_HD float similarity(std::ptrdiff_t p, std::ptrdiff_t q) const {
    constexpr float kC1 = 2.55f * 2.55f * kPatchPixels * kPatchPixels;
    constexpr float kC2 = 7.65f * 7.65f * kPatchPixels * kPatchPixels;
    const FilterJob& job = this->job;
    const std::ptrdiff_t stride = job.image.stride();
    float products = 0;
    FELZEN_UNROLL_ALWAYS
    for (int dy = -kPatchRadius; dy <= kPatchRadius; ++dy) {
      float row = 0;
      FELZEN_UNROLL_ALWAYS
      for (int dx = -kPatchRadius; dx <= kPatchRadius; ++dx)
        row += job.image.grey[p + dy * stride + dx] * job.image.grey[q + dy * stride + dx];
      products += row;
    }
    const i32 a = job.sums[p];
    const i32 b = job.sums[q];
    const i32 covariance = kPatchPixels * i32(products) - a * b;
    return (float(2 * a * b) + kC1) * (float(2 * covariance) + kC2) /
           ((float(a * a + b * b) + kC1) * (float(job.variances[p] + job.variances[q]) + kC2));
  }

  FELZEN_HD void operator()(std::size_t i) const {
    constexpr float kSharpness = 10;
    const PaddedGrey& image = this->job.image;
    const std::ptrdiff_t at = image.index(this->x_of(i), this->y_of(i));
    float moments[kLanes] = {};
    float weights[kLanes] = {};
    for (int dy = -kWindowRadius; dy <= kWindowRadius; ++dy) {
      for (int dx = -kWindowRadius; dx <= kWindowRadius; ++dx) {
        if (dx == 0 && dy == 0) continue;
        const std::ptrdiff_t other = at + std::ptrdiff_t{dy} * image.stride() + dx;
        FELZEN_SIMD
        for (int lane = 0; lane < kLanes; ++lane) {
          const float weight = decay((1 - similarity(at + lane, other + lane)) * kSharpness) *
                               image.present[other + lane];
          moments[lane] += weight * image.grey[other + lane];
          weights[lane] += weight;
        }
      }
    }
    this->store(this->x_of(i), this->y_of(i), moments, weights);
  }
};

}  // namespace

LevelFilter::LevelFilter(Executor& executor)
    : executor_(executor),
      padded_(executor.space()),
      moments_(executor.space()),
      levels_(executor.space()),
      histogram_(executor.space()) {}

LabelMap LevelFilter::local(const PixelMap<Rgb>& image, float spread) {
  const FilterJob job{pad(executor_, image, 1, padded_), levels_.reserve(image.pixels()), spread};
  for_each_in_lanes<LocalMean>(executor_, job, kCpuLanes);
  return {job.levels, image.width, image.height};
}

LabelMap LevelFilter::non_local(const PixelMap<Rgb>& image) {
  FilterJob job{pad(executor_, image, kWindowRadius + kPatchRadius, padded_),
                levels_.reserve(image.pixels())};
  job.sums = moments_.reserve(2 * job.image.size());
  job.variances = job.sums + job.image.size();
  for_each_span(executor_, job.image.stride() - 2 * kPatchRadius,
                job.image.rows() - 2 * kPatchRadius, 1, PatchMoments{job});
  for_each_in_lanes<NonLocalMean>(executor_, job, std::size_t{kCpuLanes} * 16);
  return {job.levels, image.width, image.height};
}

std::vector<u32> LevelFilter::histogram(const LabelMap& levels) {
  return executor_.fetch(tally_regions(executor_, levels, kLevels, 1, histogram_, CountArea{}),
                         kLevels);
}

}  // namespace felzen::fcm
