// A Gabor filter with a round envelope is a product of one along x and one along y. Angles that
// mirror each other differ only in signs, so four pairs of passes give all six.
#include "cuda/regions/texture.hpp"

#include <cmath>
#include <numbers>
#include <vector>

#include "cuda/runtime/vectorised_for_each.cuh"

namespace felzen::features {
namespace {

constexpr int kScales = 3;
constexpr int kPassAngles = kAngles / 2 + 1;
constexpr int kWidestRadius = 27;
constexpr int kTapsPerAxis = 2 * (kWidestRadius + 1);  // Cosine and sine, from the centre outwards.

double wavelength(int scale) { return 4 << scale; }
double sigma(int scale) { return 0.56 * wavelength(scale); }
int radius(int scale) { return int(std::ceil(3 * sigma(scale))); }

void append_axis(int scale, double share, bool remove_mean, std::vector<float>& taps) {
  const double frequency = 2 * std::numbers::pi / wavelength(scale) * share;
  const auto envelope = [&](int i) { return std::exp(-0.5 * std::pow(i / sigma(scale), 2)); };
  double total = 0;
  double mean = 0;
  for (int i = -radius(scale); i <= radius(scale); ++i) {
    total += envelope(i);
    if (remove_mean) mean += envelope(i) * std::cos(frequency * i);
  }
  for (int i = 0; i <= kWidestRadius; ++i) {
    taps.push_back(float(envelope(i) / total * (std::cos(frequency * i) - mean / total)));
    taps.push_back(float(envelope(i) / total * std::sin(frequency * i)));
  }
}

// One factor without a mean is enough to make the product ignore flat areas.
std::vector<float> all_taps() {
  std::vector<float> taps;
  for (int scale = 0; scale < kScales; ++scale) {
    for (int angle = 0; angle < kPassAngles; ++angle) {
      const double x = std::cos(angle * std::numbers::pi / kAngles);
      const double y = std::sin(angle * std::numbers::pi / kAngles);
      append_axis(scale, x, x > y, taps);
      append_axis(scale, y, y > x, taps);
    }
  }
  return taps;
}

struct Filter {
  int width;
  int height;
  float* lightness;  ///< Rows with a margin of the widest radius. NaN where masked.
  float* along_x;    ///< For each row, the real parts and then the imaginary ones.
  TextureMap out;
  const float* taps;
  int radius;
  int angle;

  FELZEN_HD float* lightness_row(int y) const {
    return lightness + std::size_t(y) * (out.pitch + 2 * kWidestRadius) + kWidestRadius;
  }
  /// An odd number of cache lines, or a column's rows would compete for a few sets of the cache.
  FELZEN_HD static std::size_t along_x_pitch(int pitch) {
    return 2 * std::size_t(pitch) + kCpuLanes;
  }
  FELZEN_HD float* along_x_row(int y) const {
    return along_x + lesser(greater(y, 0), height - 1) * along_x_pitch(out.pitch);
  }
  FELZEN_HD static u32 response(float squared, int bin) {
    return (bit_cast<u32>(squared) & ~TextureMap::kBinBits) | bin;
  }
};

struct Start : Filter {
  PixelMap<Lab> image;

  FELZEN_HD void operator()(int y, int begin, int end) const {
    for (int x = begin - kWidestRadius; x < end - kWidestRadius; ++x) {
      const Lab pixel = image.row(y)[lesser(greater(x, 0), width - 1)];
      lightness_row(y)[x] = pixel.masked() ? masked_level() : pixel.l() / Lab::kStepsPerUnit;
      if (u32(x) < u32(out.pitch))
        out.strongest[std::size_t(y) * out.pitch + x] =
            response(kLeastResponse * kLeastResponse, kFlatBin);
    }
  }
};

// A masked sample counts as the centre's, so that the mask's outline is no texture.
template <int kLanes, bool kMasked>
struct Pass : Filter {
  // A real signal under the cosine and the sine taps.
  struct Sums {
    float even[kLanes];
    float odd[kLanes];
  };

  // `at(offset)` points to the lanes.
  template <class At>
  FELZEN_HD Sums convolve(const float* axis, At at) const {
    Sums sums;
    const float* const centre = at(0);
    FELZEN_SIMD
    for (int lane = 0; lane < kLanes; ++lane) {
      sums.even[lane] = axis[0] * centre[lane];
      sums.odd[lane] = 0 * centre[lane];
    }
    for (int i = 1; i <= radius; ++i) {
      FELZEN_KEEP_TURNS_APART;
      const float* const low = at(-i);
      const float* const high = at(i);
      const float cosine = axis[2 * i];
      const float sine = axis[2 * i + 1];
      FELZEN_SIMD
      for (int lane = 0; lane < kLanes; ++lane) {
        const float before = kMasked ? unmasked_or(low[lane], centre[lane]) : low[lane];
        const float after = kMasked ? unmasked_or(high[lane], centre[lane]) : high[lane];
        sums.even[lane] += cosine * (after + before);
        sums.odd[lane] += sine * (after - before);
      }
    }
    return sums;
  }
};

template <int kLanes, bool kMasked>
struct AlongX : Pass<kLanes, kMasked> {
  FELZEN_HD u32 per_row() const { return this->out.pitch / kLanes; }
  std::size_t count() const { return std::size_t{per_row()} * this->height; }

  FELZEN_HD void operator()(std::size_t index) const {
    const int x = int(u32(index) % per_row()) * kLanes;
    const int y = int(u32(index) / per_row());
    const float* const centre = this->lightness_row(y) + x;
    const auto sums = this->convolve(this->taps, [&](int i) { return centre + i; });
    float* const to = this->along_x_row(y) + x;
    std::memcpy(to, sums.even, sizeof sums.even);
    std::memcpy(to + this->out.pitch, sums.odd, sizeof sums.odd);
  }
};

template <int kLanes, bool kMasked>
struct AlongY : Pass<kLanes, kMasked> {
  // Going down one strip at a time keeps the rows under the filter in cache.
  static constexpr int kStripWidth = 512;

  FELZEN_HD u32 per_row() const { return lesser(this->out.pitch, kStripWidth) / kLanes; }
  std::size_t count() const {
    return std::size_t{per_row()} * this->height * divide_up(this->out.pitch, kStripWidth);
  }

  FELZEN_HD void operator()(std::size_t index) const {
    const u32 line = u32(index) / per_row();
    const int x = int(line / this->height * kStripWidth + u32(index) % per_row() * kLanes);
    const int y = int(line % this->height);
    if (x >= this->out.pitch) return;
    const auto down = [&](int column) {
      return this->convolve(this->taps + kTapsPerAxis,
                            [&](int i) { return this->along_x_row(y + i) + column; });
    };
    const auto real = down(x);
    const auto imaginary = down(this->out.pitch + x);
    u32* const strongest = this->out.strongest + std::size_t(y) * this->out.pitch + x;
    const int own_angle = this->angle;
    const int mirrored_angle = (kAngles - own_angle) % kAngles;
    const auto power = [](float a, float b) { return a * a + b * b; };
    FELZEN_SIMD
    for (int lane = 0; lane < kLanes; ++lane) {
      const float own =
          power(real.even[lane] - imaginary.odd[lane], imaginary.even[lane] + real.odd[lane]);
      const float mirrored =
          power(real.even[lane] + imaginary.odd[lane], imaginary.even[lane] - real.odd[lane]);
      strongest[lane] = greater(
          strongest[lane],
          greater(Filter::response(own, own_angle), Filter::response(mirrored, mirrored_angle)));
    }
  }
};

template <bool kMasked>
struct Passes {
  template <int kLanes>
  using X = AlongX<kLanes, kMasked>;
  template <int kLanes>
  using Y = AlongY<kLanes, kMasked>;

  static void run(Executor& executor, const Filter& filter) {
    for_each_in_lanes<X>(executor, filter, kCpuLanes);
    for_each_in_lanes<Y>(executor, filter, kCpuLanes);
  }
};

}  // namespace

GaborBank::GaborBank(Executor& executor)
    : executor_(executor),
      taps_(executor.space()),
      lightness_(executor.space()),
      along_x_(executor.space()),
      strongest_(executor.space()) {}

TextureMap GaborBank::run(const PixelMap<Lab>& image, bool may_be_masked) {
  const Executor::Stage stage(executor_, "texture");
  if (!taps_sent_) executor_.send(taps_, all_taps());
  taps_sent_ = true;
  const int pitch = divide_up(image.width, kCpuLanes) * kCpuLanes;
  const int padded = pitch + 2 * kWidestRadius;
  const std::size_t rows = image.height;
  Filter filter{image.width,
                image.height,
                lightness_.reserve(rows * padded),
                along_x_.reserve(rows * Filter::along_x_pitch(pitch)),
                {strongest_.reserve(rows * pitch), pitch},
                taps_.data(),
                0,
                0};
  for_each_span(executor_, padded, image.height, 1, Start{filter, image});
  for (int scale = 0; scale < kScales; ++scale) {
    filter.radius = radius(scale);
    for (filter.angle = 0; filter.angle < kPassAngles; ++filter.angle) {
      (may_be_masked ? Passes<true>::run : Passes<false>::run)(executor_, filter);
      filter.taps += 2 * kTapsPerAxis;
    }
  }
  return filter.out;
}

}  // namespace felzen::features
