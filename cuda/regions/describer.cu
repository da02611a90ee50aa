#include "cuda/regions/describer.hpp"

#include <numeric>

#include "cuda/primitives/pair_counter.cuh"
#include "cuda/primitives/region_walks.cuh"
#include "cuda/regions/colour_spaces.hpp"
#include "cuda/regions/object_descriptor.hpp"

namespace felzen {
namespace {

struct CountBorder {
  PairTable table;

  FELZEN_HD void operator()(u32 a, u32 b, int length) const {
    table.add(lesser(a, b), greater(a, b), length);
  }
};

struct CountColours {
  PixelMap<Rgb> image;
  LabelMap map;
  PairTable table;

  FELZEN_HD u32 colour(int x, int y) const { return image.row(y)[x].bits & 0xf0f0f0; }

  FELZEN_HD void operator()(int y, int begin, int end) const {
    const i32* const row = map.row(y);
    for_each_run(
        begin, end, [&](int a, int b) { return row[a] == row[b] && colour(a, y) == colour(b, y); },
        [&](int start, int stop) {
          if (row[start] >= 0) table.add(row[start], colour(start, y), stop - start);
        });
  }
};

// The least ends are kept as complements, so that all four start at zero and rise.
struct WidenBox {
  FELZEN_HD void operator()(int y, int begin, int end, Tally<u32> tally) const {
    tally.raise(0, ~u32(begin));
    tally.raise(1, ~u32(y));
    tally.raise(2, end - 1);
    tally.raise(3, y);
  }
};

template <class Descriptor>
struct SumByBorder {
  const u32* starts;  ///< Of each region's borders with higher labels.
  const u32* others;  ///< Those labels.
  Tally<u64> tally;
  Descriptor descriptor;

  FELZEN_HD void operator()(u32 a, u32 b, Crossing at) const {
    const u32* const list = others + starts[a];
    const u32 border = starts[a] + last_starting_by(b, starts[a + 1] - starts[a],
                                                    [list](u32 i) { return list[i]; });
    descriptor(at, tally.from(std::size_t{border} * Descriptor::kBorderSums));
  }
};

// The `starts` of `SumByBorder`, followed by its `others`.
std::vector<u32> border_index(const Description& regions) {
  std::vector<u32> index(regions.areas.size() + 1);
  for (const Adjacency& border : regions.borders) ++index[border.a + 1];
  std::partial_sum(index.begin(), index.end(), index.begin());
  for (const Adjacency& border : regions.borders) index.push_back(border.b);
  return index;
}

}  // namespace

Describer::Describer(Executor& executor)
    : executor_(executor),
      borders_(std::make_unique<PairCounter>(executor)),
      colours_(std::make_unique<PairCounter>(executor)) {}

Describer::~Describer() = default;

std::vector<Adjacency> Describer::borders(const LabelMap& map) {
  const std::vector<PairSlot> pairs = borders_->count_sorted(
      [&](PairTable table) { for_each_border(executor_, map, CountBorder{table}); });
  std::vector<Adjacency> result;
  result.reserve(pairs.size());
  for (const PairSlot& pair : pairs)
    result.push_back({i32(pair.first()), i32(pair.second()), std::int64_t(pair.count)});
  return result;
}

std::vector<Box> Describer::boxes(const LabelMap& map, u32 regions) {
  const std::vector<u32> ends = executor_.fetch(
      tally_regions(executor_, map, regions, 4, counts_, WidenBox{}), 4 * std::size_t{regions});
  std::vector<Box> result;
  for (std::size_t i = 0; i < ends.size(); i += 4)
    result.push_back({int(~ends[i]), int(~ends[i + 1]), int(ends[i + 2]), int(ends[i + 3])});
  return result;
}

Description Describer::outlines(const LabelMap& map, u32 regions) {
  const u32* const areas = tally_regions(executor_, map, regions, 1, counts_, CountArea{});
  Description result{executor_.fetch(areas, regions), borders(map)};
  result.pixels = std::reduce(result.areas.begin(), result.areas.end());
  return result;
}

template <class Descriptor>
Description Describer::describe(const LabelMap& map, u32 regions, const Descriptor& descriptor) {
  Description result = outlines(map, regions);
  if constexpr (requires { Descriptor::kSums; }) result.sums = sum(map, regions, descriptor);
  if constexpr (requires { Descriptor::kChannels; }) {
    constexpr u32 kCounts = Descriptor::kChannels * kBins;
    u32* const counts = tally_regions(executor_, map, regions, kCounts, counts_, descriptor);
    result.histograms = {executor_.on_host(counts, std::size_t{regions} * kCounts, host_counts_),
                         kCounts};
  }
  if constexpr (requires { Descriptor::kBorderSums; }) {
    const std::size_t rows = result.borders.size();
    if (rows == 0) return result;
    const u32* const starts = executor_.send(border_index_, border_index(result));
    const auto tally = Tally<u64>::cleared(executor_, sums_, rows * Descriptor::kBorderSums);
    for_each_crossing(executor_, map,
                      SumByBorder<Descriptor>{starts, starts + regions + 1, tally, descriptor});
    result.border_sums = fetch_sums(rows, Descriptor::kBorderSums, Descriptor::kDirected);
  }
  return result;
}

Description Describer::palettes(const LabelMap& map, u32 regions, const PixelMap<Rgb>& image) {
  Description result = outlines(map, regions);
  result.palettes.resize(regions);
  const std::span<const PairSlot> slots = colours_->count([&](PairTable table) {
    for_each_span(executor_, map.width, map.height, 8, CountColours{image, map, table});
  });
  for (const PairSlot& slot : executor_.fetch(slots.data(), slots.size()))
    result.palettes[slot.first()].bins.push_back({slot.second(), u32(slot.count)});
  for (Palette& palette : result.palettes)
    std::ranges::sort(palette.bins, {}, &Palette::Bin::colour);
  return result;
}

template <class Descriptor>
Sums Describer::sum(const LabelMap& map, u32 regions, const Descriptor& descriptor) {
  tally_regions(executor_, map, regions, Descriptor::kSums, sums_, descriptor);
  return fetch_sums(regions, Descriptor::kSums, 0);
}

Sums Describer::fetch_sums(std::size_t rows, u32 columns, u32 directed) {
  // Negative steps were added in two's complement.
  const auto* const sums = reinterpret_cast<const i64*>(
      executor_.on_host(sums_.data(), rows * columns, host_sums_).data());
  return {std::vector<double>(sums, sums + rows * columns), columns, directed};
}

template Description Describer::describe(const LabelMap&, u32, const descriptors::Centres&);
template Description Describer::describe(const LabelMap&, u32, const descriptors::MeanColours&);
template Description Describer::describe(const LabelMap&, u32, const descriptors::PixelPairs&);
template Description Describer::describe(const LabelMap&, u32, const descriptors::Objects&);
template Description Describer::describe(const LabelMap&, u32, const descriptors::Appearance&);
template Description Describer::describe(const LabelMap&, u32, const descriptors::Parts&);
template Sums Describer::sum(const LabelMap&, u32, const descriptors::Markers&);

}  // namespace felzen
