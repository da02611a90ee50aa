#include "cuda/regions/region_spread.hpp"

#include <cmath>

#include "cuda/image/findings.hpp"
#include "cuda/primitives/pair_counter.cuh"
#include "cuda/primitives/region_walks.cuh"

namespace felzen {
namespace {

constexpr double kLimb = 1 << 30;

template <class T>
constexpr bool kSquaresExactly = sizeof(T) <= 2;

template <class T>
struct AddSpread {
  Source source;
  RegionSums sums;
  double scale;  ///< Brings a deviation below 2^15.
  u64* perimeters;
  SampleSpread* spreads;
  bool shared;

  FELZEN_HD void operator()(int y, int begin, int end) const {
    const LabelMap map{sums.index, source.width, source.height};
    if (source.may_be_masked())
      add_runs(y, begin, end, [&](int x, int row) {
        return source.masked<T>(x, row) ? kMaskedLabel : map.row(row)[x];
      });
    else
      add_runs(y, begin, end, [map](int x, int row) { return map.row(row)[x]; });
  }

  template <class Label>
  FELZEN_HD void add_runs(int y, int begin, int end, Label label) const {
    for_each_run(
        begin, end, [&](int a, int b) { return label(a, y) == label(b, y); },
        [&](int start, int stop) {
          const i32 own = label(start, y);
          if (own < 0) return;
          // Each side shared with the pixel to the left or above takes two from four per pixel.
          u32 joins = stop - start - u32(start == 0 || label(start - 1, y) != own);
          if (y > 0)
            for (int x = start; x < stop; ++x) joins += label(x, y - 1) == own;
          atomic::add(perimeters + own, 4 * u64(stop - start) - 2 * u64{joins}, shared);
          if (source.colours == 3) {
            add_samples<3>(own, 0, y, start, stop);
          } else {
            for (int c = 0; c < source.colours; ++c) add_samples<1>(own, c, y, start, stop);
          }
        });
  }

  template <int kChannels>
  FELZEN_HD void add_samples(u32 label, int first, int y, int begin, int end) const {
    T least[kChannels];
    T greatest[kChannels];
    double mean[kChannels] = {};
    u64 squares[kChannels][3] = {};
    for (int c = 0; c < kChannels; ++c) {
      least[c] = greatest[c] = *source.address<T>(begin, y, first + c);
      if (!kSquaresExactly<T>) mean[c] = sums.mean(label, source.stored_channel(first + c)) * scale;
    }
    for (int x = begin; x < end; ++x) {
      for (int c = 0; c < kChannels; ++c) {
        const T sample = *source.address<T>(x, y, first + c);
        least[c] = lesser(least[c], sample);
        greatest[c] = greater(greatest[c], sample);
        if constexpr (kSquaresExactly<T>) {
          squares[c][0] += i64{sample} * sample;
        } else {
          const double deviation = double(sample) * scale - mean[c];
          double rest = deviation * deviation;
          for (u64& limb : squares[c]) {
            limb += i32(rest);
            rest = (rest - i32(rest)) * kLimb;
          }
        }
      }
    }
    for (int c = 0; c < kChannels; ++c) {
      SampleSpread& spread =
          spreads[std::size_t{label} * source.colours + source.stored_channel(first + c)];
      for (int i = 0; i < (kSquaresExactly<T> ? 1 : 3); ++i)
        atomic::add(&spread.squares[i], squares[c][i], shared);
      Tally<u64>{&spread.least_complement, shared}.raise(0, ~Findings::order_of(double(least[c])));
      Tally<u64>{&spread.greatest, shared}.raise(0, Findings::order_of(double(greatest[c])));
    }
  }
};

template <class T>
double deviation(const SampleSpread& spread, u64 area, const SampleSum& sum, double scale) {
  if constexpr (kSquaresExactly<T>) {
    // Around the whole part of the mean, so that nothing cancels.
    const i64 centre = i64(sum.whole) / i64(area);
    const i64 rest = i64(sum.whole) - centre * i64(area);
    const u64 squares = spread.squares[0] - u64(centre * (i64(sum.whole) + rest));
    return std::sqrt((double(squares) - double(rest) * double(rest) / double(area)) / double(area));
  } else {
    const auto [high, middle, low] = spread.squares;
    return std::sqrt((double(high) + (double(middle) + double(low) / kLimb) / kLimb) /
                     double(area)) /
           scale;
  }
}

/// Without a `scale`, it counts the crossings.
template <class T>
struct AddContrast {
  Source source;
  PairTable table;
  double scale;

  FELZEN_HD void operator()(u32 a, u32 b, Crossing at) const {
    const Crossing back = at.reversed();
    if (source.masked<T>(at.x, at.y) || source.masked<T>(back.x, back.y)) return;
    double squares = 0;
    for (int c = 0; scale > 0 && c < source.colours; ++c) {
      const int stored = source.stored_channel(c);
      const double step = double(*source.address<T>(at.x, at.y, stored)) * scale -
                          double(*source.address<T>(back.x, back.y, stored)) * scale;
      squares += step * step;
    }
    table.add(a, b, scale > 0 ? u64(llrint(sqrt(squares))) : 1);
  }
};

// The power of two that brings `magnitude` just below 2^`bits`.
double scale_below(double magnitude, int bits) {
  return magnitude > 0 ? std::ldexp(1., std::min(bits - 1 - std::ilogb(magnitude), 1000)) : 1;
}

}  // namespace

SpreadFinder::SpreadFinder(Executor& executor)
    : executor_(executor), counter_(std::make_unique<PairCounter>(executor)) {}
SpreadFinder::~SpreadFinder() = default;

void SpreadFinder::complete(const Source& source, const RegionSums& sums, RegionTable& table) {
  const std::size_t cells = std::size_t{sums.labels} * sums.colours;
  executor_.fill_bytes(perimeters_.reserve(sums.labels), 0, sums.labels);
  executor_.fill_bytes(spreads_.reserve(cells), 0, cells);
  const double scale = scale_below(sums.magnitude, 14);
  visit_sample_type(source.type, [&](auto zero) {
    using T = decltype(zero);
    for_each_span(executor_, source.width, source.height, 16,
                  AddSpread<T>{source, sums, scale, perimeters_.data(), spreads_.data(),
                               executor_.concurrent()});
    const std::vector<u64> perimeters = executor_.fetch(perimeters_.data(), sums.labels);
    const std::vector<SampleSpread> spreads = executor_.fetch(spreads_.data(), cells);
    const std::vector<SampleSum> samples = executor_.fetch(sums.samples, cells);
    auto region = table.regions.begin();
    for (std::size_t label = 0; label < sums.labels; ++label) {
      if (perimeters[label] == 0) continue;
      region->perimeter = i64(perimeters[label]);
      for (std::size_t i = label * sums.colours; i < (label + 1) * sums.colours; ++i) {
        table.minima.push_back(Findings::value_of(~spreads[i].least_complement));
        table.maxima.push_back(Findings::value_of(spreads[i].greatest));
        table.deviations.push_back(table.minima.back() == table.maxima.back()
                                       ? 0
                                       : deviation<T>(spreads[i], region->area, samples[i], scale));
      }
      ++region;
    }
  });
}

BorderTable SpreadFinder::contrasts(const Source& source, const LabelMap& map, double magnitude) {
  const auto sum = [&](double scale) {
    return counter_->count_sorted([&](PairTable table) {
      visit_sample_type(source.type, [&](auto zero) {
        for_each_crossing(executor_, map, AddContrast<decltype(zero)>{source, table, scale});
      });
    });
  };
  // A distance stays below 2^33, and there are fewer than 2^31 crossings.
  const double scale = scale_below(magnitude, 31 - std::ilogb(std::sqrt(source.colours)));
  const std::vector<PairSlot> lengths = sum(0);
  const std::vector<PairSlot> distances = sum(scale);
  BorderTable table;
  for (std::size_t i = 0; i < lengths.size(); ++i) {
    table.pairs.push_back(
        {i32(lengths[i].first()), i32(lengths[i].second()), i64(lengths[i].count)});
    table.contrasts.push_back(double(distances[i].count) / double(lengths[i].count) / scale);
  }
  return table;
}

}  // namespace felzen
