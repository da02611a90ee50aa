#include "cuda/regions/describer.hpp"

#include <numeric>

#include "cuda/regions/descriptors.cuh"

namespace felzen {
namespace {

using namespace descriptors;

template <class Count>
struct CountByBorder {
  const u32* starts;  ///< Of each region's borders with higher labels.
  const u32* others;  ///< Those labels.
  Tally<u64> tally;
  u32 columns;
  Count count;

  FELZEN_HD void operator()(u32 a, u32 b, Crossing at) const {
    const u32* const list = others + starts[a];
    const u32 border = starts[a] + last_starting_by(b, starts[a + 1] - starts[a],
                                                    [list](u32 i) { return list[i]; });
    count(at, tally.from(std::size_t{border} * columns));
  }
};

// Negative steps were added in two's complement.
std::vector<i64> fetch_signed(Executor& executor, const u64* sums, std::size_t count) {
  return executor.fetch(reinterpret_cast<const i64*>(sums), count);
}

}  // namespace

Describer::Describer(Executor& executor)
    : executor_(executor),
      adjacency_(executor),
      colours_(std::make_unique<PairCounter>(executor)),
      counts_(executor.space()),
      sums_(executor.space()),
      border_index_(executor.space()) {}

Describer::~Describer() = default;

template <class Count>
Sums Describer::per_region(const Regions& regions, u32 columns, const Count& count) {
  const u64* const sums =
      tally_regions(executor_, regions.map, regions.count, columns, sums_, count);
  return {fetch_signed(executor_, sums, std::size_t{regions.count} * columns), columns};
}

template <class Count>
Sums Describer::per_border(const Regions& regions, std::span<const Adjacency> borders, u32 columns,
                           u32 directed, const Count& count) {
  if (borders.empty()) return {};
  std::vector<u32> index(regions.count + 1);
  for (const Adjacency& border : borders) ++index[border.a + 1];
  std::partial_sum(index.begin(), index.end(), index.begin());
  for (const Adjacency& border : borders) index.push_back(border.b);
  const u32* const starts = executor_.send(border_index_, index);
  const std::size_t cells = borders.size() * columns;
  const auto tally = Tally<u64>::cleared(executor_, sums_, cells);
  for_each_crossing(
      executor_, regions.map,
      CountByBorder<Count>{starts, starts + regions.count + 1, tally, columns, count});
  return {fetch_signed(executor_, tally.sums, cells), columns, directed};
}

template <class Count>
Histograms Describer::histograms(const Regions& regions, u32 channels, const Count& count) {
  const u32 bins = channels * kBins;
  u32* const counts = tally_regions(executor_, regions.map, regions.count, bins, counts_, count);
  return {executor_.on_host(counts, std::size_t{regions.count} * bins, host_counts_), channels};
}

Description Describer::outlines(const Regions& regions) {
  const auto& [map, count] = regions;
  Description result{
      executor_.fetch(tally_regions(executor_, map, count, 1, counts_, CountArea{}), count),
      adjacency_.find(map.labels, map.width, map.height)};
  result.pixels = std::reduce(result.areas.begin(), result.areas.end());
  return result;
}

Description Describer::centres(const Regions& regions, const PixelMap<Lab>& image) {
  Description result = outlines(regions);
  result.sums = per_region(regions, kCoordinates, SumCentres{image});
  return result;
}

Description Describer::mean_colours(const Regions& regions, const PixelMap<Rgb>& image) {
  Description result = outlines(regions);
  result.sums = per_region(regions, 3, SumColours{image});
  result.border_sums = per_border(regions, result.borders, 3, /*directed=*/3, SumSteps{image});
  return result;
}

Description Describer::palettes(const Regions& regions, const PixelMap<Rgb>& image) {
  Description result = outlines(regions);
  const LabelMap& map = regions.map;
  const std::vector<PairSlot> counts = colours_->count_sorted([&](PairTable table) {
    for_each_span(executor_, map.width, map.height, 8, CountColours{image, map, table});
  });
  result.palettes.resize(regions.count);
  for (const PairSlot& slot : counts)
    result.palettes[slot.first()].append(slot.second(), u32(slot.count));
  return result;
}

Description Describer::pixel_pairs(const Regions& regions, const PixelMap<Rgb>& image) {
  Description result = outlines(regions);
  result.histograms = histograms(regions, kPairChannels, CountPairs{image, regions.map});
  return result;
}

Description Describer::objects(const Regions& regions, const PixelMap<Lab>& image) {
  Description result = outlines(regions);
  result.histograms = histograms(regions, kObjectChannels, CountObjectBins{image});
  result.border_sums =
      per_border(regions, result.borders, kContrasts, /*directed=*/1, SumObjectContrasts{image});
  return result;
}

Description Describer::appearance(const Regions& regions, const PixelMap<Lab>& image,
                                  const features::TextureMap& texture) {
  const Executor::Stage stage(executor_, "features");
  Description result = outlines(regions);
  result.sums = per_region(regions, kAppearanceSums, CountAppearance{image, texture});
  result.border_sums = per_border(regions, result.borders, 1, /*directed=*/0, SumContrast{image});
  return result;
}

Sums Describer::markers(const Regions& regions, const Source& markers) {
  return per_region(regions, kMarkings, CountMarkers{markers});
}

}  // namespace felzen
