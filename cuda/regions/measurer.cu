#include "cuda/regions/measurer.hpp"

#include <numeric>

#include "cuda/primitives/pair_counter.cuh"
#include "cuda/primitives/region_walks.cuh"

namespace felzen::merging {
namespace {

FELZEN_HD int magnitude(int value) { return value < 0 ? -value : value; }

template <class Count>
struct CountByBorder {
  const u32* starts;  ///< Of each region's borders with higher labels.
  const u32* others;  ///< Those labels.
  Tally<u64> tally;
  u32 bins;
  Count count;

  FELZEN_HD void operator()(u32 a, u32 b, Crossing at) const {
    const u32* const list = others + starts[a];
    const u32 border = starts[a] + last_starting_by(b, starts[a + 1] - starts[a],
                                                    [list](u32 i) { return list[i]; });
    count(at, tally.from(std::size_t{border} * bins));
  }
};

struct SumColours {
  PixelMap<Rgb> image;

  FELZEN_HD void operator()(int y, int begin, int end, Tally<u64> tally) const {
    u32 sums[3] = {};
    for (int x = begin; x < end; ++x)
      for (int c = 0; c < 3; ++c) sums[c] += image.row(y)[x].channel(c);
    for (int c = 0; c < 3; ++c) tally.add(c, sums[c]);
  }
};

struct SumSteps {
  PixelMap<Rgb> image;

  FELZEN_HD void operator()(Crossing at, Tally<u64> tally) const {
    const Rgb from = image.row(at.y)[at.x];
    const Rgb to = image.row(at.y + at.dy)[at.x + at.dx];
    for (int c = 0; c < 3; ++c) tally.add(c, u64(to.channel(c) - from.channel(c)));
  }
};

struct CountPairs {
  PixelMap<Rgb> image;
  LabelMap map;

  FELZEN_HD static void count(Rgb p, Rgb q, Tally<u32> tally) {
    for (int c = 0; c < 3; ++c) {
      const u32 difference = magnitude(p.channel(c) - q.channel(c));
      tally.add(c * kBins + lesser(difference >> 1, kBins - 1), 1);
      tally.add((3 + c) * kBins + ((p.channel(c) + q.channel(c)) >> 4), 1);
    }
  }

  FELZEN_HD bool holds(int x, int y, i32 label) const {
    return u32(x) < u32(map.width) && u32(y) < u32(map.height) && map.row(y)[x] == label;
  }

  FELZEN_HD void operator()(int y, int begin, int end, Tally<u32> tally) const {
    const i32 label = map.row(y)[begin];
    for (int x = begin; x < end; ++x) {
      const Rgb own = image.row(y)[x];
      bool paired = false;
      const auto pair_along = [&](int dx, int dy) {
        const bool ahead = holds(x + dx, y + dy, label);
        if (ahead) count(own, image.row(y + dy)[x + dx], tally);
        paired = paired || ahead || holds(x - dx, y - dy, label);
      };
      pair_along(1, 0);
      pair_along(0, 1);
      pair_along(1, 1);
      pair_along(1, -1);
      if (!paired) count(own, own, tally);
    }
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

/// The pixel at (x, y), or `instead` where there is none.
FELZEN_HD Lab pixel_or(const PixelMap<Lab>& image, int x, int y, Lab instead) {
  if (u32(x) >= u32(image.width) || u32(y) >= u32(image.height)) return instead;
  const Lab pixel = image.row(y)[x];
  return pixel.masked() ? instead : pixel;
}

struct CountAppearance {
  PixelMap<Lab> image;

  FELZEN_HD static u32 bin(int value) { return u32(lesser(greater(value, 0), int{kBins} - 1)); }

  // Fine near grey, where most of a photograph's colours lie.
  FELZEN_HD static u32 chroma_bin(int steps) {
    const int offset = steps - 512;
    const int distance = magnitude(offset);
    const int level = distance < 64 ? distance >> 3 : 8 + ((distance - 64) >> 5);
    return bin(offset < 0 ? 15 - level : 16 + level);
  }

  // Four orientations of the gradient, by eight octaves of its strength.
  FELZEN_HD static u32 texture_bin(int dx, int dy) {
    const int across = magnitude(dx);
    const int down = magnitude(dy);
    int orientation = 2 + int{(dx ^ dy) < 0};
    if (down >= 2 * across) orientation = 1;
    if (across >= 2 * down) orientation = 0;
    const int octave = int(bit_cast<u32>(float(across + down + 2)) >> 23) - 128;
    return u32(orientation + 4 * lesser(octave, 7));
  }

  FELZEN_HD void operator()(int y, int begin, int end, Tally<u32> tally) const {
    for (int x = begin; x < end; ++x) {
      const Lab own = image.row(y)[x];
      const auto light = [&](int dx, int dy) { return pixel_or(image, x + dx, y + dy, own).l(); };
      tally.add(Appearance::kLightness * kBins + bin(own.l() / 13), 1);
      tally.add(Appearance::kRedGreen * kBins + chroma_bin(own.a()), 1);
      tally.add(Appearance::kYellowBlue * kBins + chroma_bin(own.b()), 1);
      tally.add(Appearance::kTexture * kBins +
                    texture_bin(light(1, 0) - light(-1, 0), light(0, 1) - light(0, -1)),
                1);
    }
  }
};

struct SumContrasts {
  PixelMap<Lab> image;

  FELZEN_HD void operator()(Crossing at, Tally<u64> tally) const {
    const auto along = [&](int steps, Lab instead) {
      return pixel_or(image, at.x + steps * at.dx, at.y + steps * at.dy, instead);
    };
    const Lab p = along(-1, image.row(at.y)[at.x]);
    const Lab q = along(2, image.row(at.y + at.dy)[at.x + at.dx]);
    const Lab far_p = along(-4, p);
    const Lab far_q = along(5, q);
    tally.add(Appearance::kStep, u64(q.l() - p.l()));
    tally.add(Appearance::kLight, magnitude(q.l() - p.l()));
    tally.add(Appearance::kChroma, magnitude(q.a() - p.a()) + magnitude(q.b() - p.b()));
    tally.add(Appearance::kFarChroma,
              magnitude(far_q.a() - far_p.a()) + magnitude(far_q.b() - far_p.b()));
  }
};

struct CountMarkers {
  Source markers;

  FELZEN_HD void operator()(int y, int begin, int end, Tally<u32> tally) const {
    for (int x = begin; x < end; ++x)
      if (const u32 value = *markers.address<u8>(x, y, 0))
        tally.add(lesser(value, Measurer::kMarkerKinds) - 1, 1);
  }
};

}  // namespace

Measurer::Measurer(Executor& executor)
    : executor_(executor),
      builder_(executor),
      colours_(std::make_unique<PairCounter>(executor)),
      counts_(executor.space()),
      sums_(executor.space()),
      border_index_(executor.space()) {}

Measurer::~Measurer() = default;

const RegionGraph& Measurer::survey(const LabelMap& map, u32 regions) {
  map_ = map;
  graph_ = builder_.build(map, regions);
  return graph_;
}

template <class Count>
std::span<const u32> Measurer::per_region(u32 bins, const Count& count) {
  return executor_.on_host(tally_regions(executor_, map_, graph_.regions(), bins, counts_, count),
                           std::size_t{graph_.regions()} * bins, host_counts_);
}

template <class Count>
std::vector<i64> Measurer::per_border(u32 bins, const Count& count) {
  if (graph_.borders.empty()) return {};
  std::vector<u32> index(graph_.regions() + 1);
  for (const Adjacency& border : graph_.borders) ++index[border.a + 1];
  std::partial_sum(index.begin(), index.end(), index.begin());
  for (const Adjacency& border : graph_.borders) index.push_back(border.b);
  const u32* const starts = executor_.send(border_index_, index);
  const std::size_t sums = graph_.borders.size() * bins;
  const auto tally = Tally<u64>::cleared(executor_, sums_, sums);
  for_each_crossing(
      executor_, map_,
      CountByBorder<Count>{starts, starts + graph_.regions() + 1, tally, bins, count});
  return fetch_signed(tally.sums, sums);
}

std::vector<i64> Measurer::fetch_signed(const u64* sums, std::size_t count) {
  return executor_.fetch(reinterpret_cast<const i64*>(sums), count);
}

ColourSums Measurer::colour_sums(const PixelMap<Rgb>& image) {
  const u32 regions = graph_.regions();
  return {fetch_signed(tally_regions(executor_, map_, regions, 3, sums_, SumColours{image}),
                       std::size_t{3} * regions),
          per_border(3, SumSteps{image})};
}

std::span<const u32> Measurer::pair_histograms(const PixelMap<Rgb>& image) {
  return per_region(6 * kBins, CountPairs{image, map_});
}

std::vector<ColourCount> Measurer::colour_counts(const PixelMap<Rgb>& image) {
  const std::span<const PairSlot> slots = colours_->count([&](PairTable table) {
    for_each_span(executor_, map_.width, map_.height, 8, CountColours{image, map_, table});
  });
  std::vector<ColourCount> counts;
  for (const PairSlot& slot : executor_.fetch(slots.data(), slots.size()))
    counts.push_back({slot.first(), slot.second(), u32(slot.count)});
  return counts;
}

Appearance Measurer::appearance(const PixelMap<Lab>& image) {
  return {per_region(Appearance::kChannels * kBins, CountAppearance{image}),
          per_border(Appearance::kContrasts, SumContrasts{image})};
}

std::span<const u32> Measurer::marker_counts(const Source& markers) {
  return per_region(kMarkerKinds, CountMarkers{markers});
}

}  // namespace felzen::merging
