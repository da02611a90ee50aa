#include "cuda/regions/describer.hpp"

#include <algorithm>

#include "cuda/primitives/pair_counter.cuh"
#include "cuda/primitives/region_walks.cuh"

namespace felzen::features {
namespace {

static_assert(kOrientation.count == kTextureBins);

constexpr float kFullContrast = 1024;

struct CountAppearance {
  PixelMap<Lab> image;
  TextureMap texture;

  // Bins are 16 steps apart, and the middle one is grey.
  FELZEN_HD static void share(Tally<u64> tally, Bins bins, int steps) {
    const int place = lesser(greater(steps - 512 + 8 * bins.count, 0), 16 * (bins.count - 1) - 1);
    tally.add(bins.first + place / 16, 16 - place % 16);
    tally.add(bins.first + place / 16 + 1, place % 16);
  }

  FELZEN_HD void operator()(int y, int begin, int end, Tally<u64> tally) const {
    constexpr int kStepsPerLightnessBin = 25;
    u32 sums[3] = {};
    for (int x = begin; x < end; ++x) {
      const Lab pixel = image.row(y)[x];
      sums[0] += pixel.l();
      sums[1] += pixel.a();
      sums[2] += pixel.b();
      tally.add(kLightness.first + lesser(pixel.l() / kStepsPerLightnessBin, kLightness.count - 1),
                1);
      share(tally, kGreenRed, pixel.a());
      share(tally, kBlueYellow, pixel.b());
      tally.add(kOrientation.first + texture.bin(x, y), 1);
      tally.add(kEnergy.first + lesser(texture.doublings(x, y), kEnergy.count - 1), 1);
    }
    for (int c = 0; c < 3; ++c) tally.add(kColourSums.first + c, sums[c]);
  }
};

// A step in colour counts twice as much as one in lightness, which shading also causes. Contrast
// levels off, so that a short sharp piece does not stand for a whole boundary.
FELZEN_HD u32 contrast(Lab p, Lab q) {
  constexpr float kHalfContrast = 4 * Lab::kStepsPerUnit;
  const int l = p.l() - q.l();
  const int a = p.a() - q.a();
  const int b = p.b() - q.b();
  const float step = sqrtf(float(l * l + 4 * (a * a + b * b)));
  return quantised(kFullContrast * step / (step + kHalfContrast), kFullContrast);
}

struct SumContrast {
  PixelMap<Lab> image;
  PairTable table;

  FELZEN_HD void operator()(u32 a, u32 b, Crossing at) const {
    table.add(a, b, contrast(image.row(at.y)[at.x], image.row(at.y + at.dy)[at.x + at.dx]));
  }
};

}  // namespace

Describer::Describer(Executor& executor)
    : executor_(executor),
      graph_(executor),
      contrasts_(std::make_unique<PairCounter>(executor)),
      counts_(executor.space()) {}

Describer::~Describer() = default;

FeatureGraph Describer::describe(const PixelMap<Lab>& image, const TextureMap& texture,
                                 const LabelMap& map, u32 regions) {
  const Executor::Stage stage(executor_, "features");
  const RegionGraph graph = graph_.build(map, regions);
  const std::span<const u64> counts = executor_.on_host(
      tally_regions(executor_, map, regions, kCounts, counts_, CountAppearance{image, texture}),
      std::size_t{regions} * kCounts, host_counts_);
  // In the order of the borders.
  const std::vector<PairSlot> contrasts = contrasts_->count_sorted(
      [&](PairTable table) { for_each_crossing(executor_, map, SumContrast{image, table}); });

  FeatureGraph result{std::vector<Appearance>(regions), {}};
  for (std::size_t i = 0; i < regions; ++i) {
    result.regions[i].area = graph.areas[i];
    std::copy_n(&counts[i * kCounts], kCounts, result.regions[i].counts);
  }
  for (std::size_t i = 0; i < graph.borders.size(); ++i) {
    const auto length = double(graph.borders[i].length);
    result.boundaries.push_back({u32(graph.borders[i].a), u32(graph.borders[i].b), length,
                                 double(contrasts[i].count) / kFullContrast / length});
  }
  return result;
}

}  // namespace felzen::features
