#include "cuda/regions/region_sums.hpp"

#include <cmath>
#include <type_traits>

#include <felzen/error.hpp>

#include "cuda/primitives/region_walks.cuh"

namespace felzen {
namespace {

constexpr int kGpuSpan = 16;

template <class T>
constexpr bool kSumsExactly = std::is_integral_v<T> && sizeof(T) <= 4;

template <class T>
struct FindBounds {
  Source source;
  const i32* labels;
  RegionSummer::Bounds* bounds;

  FELZEN_HD void operator()(int y, int begin, int end) const {
    const i32* const row = labels + std::size_t(y) * source.width;
    i32 greatest_label = kMaskedLabel;
    u32 runs = begin == 0;
    for (int x = begin; x < end; ++x) greatest_label = greater(greatest_label, row[x]);
    for (int x = greater(begin, 1); x < end; ++x) runs += row[x] != row[x - 1];
    if (runs) atomic::add(&bounds->runs, runs);
    atomic::raise(&bounds->labels, u32(greatest_label) + 1);
    if constexpr (sizeof(T) > 2) {
      u64 magnitude = 0;  // As bits, which order as the values do, with NaN above all.
      for (int x = begin; x < end; ++x)
        for (int c = 0; row[x] >= 0 && !source.masked<T>(x, y) && c < source.colours; ++c)
          magnitude =
              greater(magnitude, bit_cast<u64>(double(*source.address<T>(x, y, c))) << 1 >> 1);
      atomic::raise(&bounds->greatest_magnitude_bits, magnitude);
    }
  }
};

// Adds a run of one label at a time, so that most pixels need no atomic.
template <class T>
struct AddRuns {
  Source source;
  const i32* labels;
  u32 room;
  ShapeSums* shapes;
  SampleSum* samples;
  double scale;
  bool shared;

  FELZEN_HD void operator()(int y, int begin, int end) const {
    const i32* const row = labels + std::size_t(y) * source.width;
    if (source.may_be_masked())
      add_runs(y, begin, end,
               [&](int x) { return source.masked<T>(x, y) ? kMaskedLabel : row[x]; });
    else
      add_runs(y, begin, end, [row](int x) { return row[x]; });
  }

  template <class Label>
  FELZEN_HD void add_runs(int y, int begin, int end, Label label) const {
    for_each_run(
        begin, end, [&](int a, int b) { return label(a) == label(b); },
        [&](int start, int stop) {
          if (u32(label(start)) >= room) return;
          add_shape(shapes[label(start)], y, start, stop);
          SampleSum* const sums = samples + std::size_t(label(start)) * source.colours;
          if (source.colours == 3) {
            add_samples<3>(sums, 0, y, start, stop);
          } else {
            for (int c = 0; c < source.colours; ++c) add_samples<1>(sums, c, y, start, stop);
          }
        });
  }

  FELZEN_HD void add_shape(ShapeSums& shape, u32 y, u32 begin, u32 end) const {
    const u64 length = end - begin;
    atomic::add(&shape.area, length, shared);
    atomic::add(&shape.x, length * (begin + end - 1) / 2, shared);
    atomic::add(&shape.y, length * y, shared);
    Tally<u32>{&shape.x_min_complement, shared}.raise(0, ~begin);
    Tally<u32>{&shape.y_min_complement, shared}.raise(0, ~y);
    Tally<u32>{&shape.x_max, shared}.raise(0, end - 1);
    Tally<u32>{&shape.y_max, shared}.raise(0, y);
  }

  template <int kChannels>
  FELZEN_HD void add_samples(SampleSum* sums, int first, int y, int begin, int end) const {
    i64 whole[kChannels] = {};
    i64 fraction[kChannels] = {};
    for (int x = begin; x < end; ++x) {
      for (int c = 0; c < kChannels; ++c) {
        const T sample = *source.address<T>(x, y, first + c);
        if constexpr (kSumsExactly<T>) {
          whole[c] += sample;
        } else {
          const double scaled = double(sample) * scale;
          whole[c] += i64(scaled);
          fraction[c] += i64((scaled - double(i64(scaled))) * SampleSum::kFractionUnit);
        }
      }
    }
    for (int c = 0; c < kChannels; ++c) {
      SampleSum& sum = sums[source.stored_channel(first + c)];
      atomic::add(&sum.whole, u64(whole[c]), shared);
      if (fraction[c]) atomic::add(&sum.fraction, u64(fraction[c]), shared);
    }
  }
};

double magnitude_in(const RegionSummer::Bounds& bounds, SampleType type) {
  if (sample_bytes(type) <= 2) return (1 << 8 * sample_bytes(type)) - 1;
  const auto magnitude = bit_cast<double>(bounds.greatest_magnitude_bits);
  if (!std::isfinite(magnitude))
    throw InvalidInput("a labelled pixel is NaN or infinite, so its segment has no mean");
  return magnitude;
}

double scale_for(double greatest_magnitude) {
  if (greatest_magnitude == 0) return 1;
  return std::ldexp(1., std::min(29 - std::ilogb(greatest_magnitude), 1000));
}

}  // namespace

RegionSummer::RegionSummer(Executor& executor)
    : executor_(executor),
      bounds_(executor.space()),
      shapes_(executor.space()),
      samples_(executor.space()),
      ranker_(executor) {}

RegionSummer::Bounds RegionSummer::find_bounds(const Source& source, const i32* labels) {
  executor_.fill_bytes(bounds_.reserve(1), 0, 1);
  visit_sample_type(source.type, [&](auto zero) {
    for_each_span(executor_, source.width, source.height, kGpuSpan,
                  FindBounds<decltype(zero)>{source, labels, bounds_.data()});
  });
  return executor_.fetch(bounds_.data());
}

double RegionSummer::magnitude(const Source& source, const i32* labels) {
  return magnitude_in(sample_bytes(source.type) > 2 ? find_bounds(source, labels) : Bounds{},
                      source.type);
}

RegionSums RegionSummer::sum(const Source& source, const i32* labels, u32 room) {
  return visit_sample_type(source.type, [&](auto zero) {
    using T = decltype(zero);
    Bounds bounds{0, room, room};
    if (room == 0 || !kSumsExactly<T>) bounds = find_bounds(source, labels);
    ranked_ = bounds.labels > bounds.runs + 1;
    const i32* const index = ranked_ ? ranker_.rank({labels, source.width, source.height}) : labels;
    if (ranked_) bounds.labels = u32(ranker_.ids().size());
    const double magnitude = magnitude_in(bounds, source.type);
    const double scale = kSumsExactly<T> ? 1 : scale_for(magnitude);
    const std::size_t sums = std::size_t{bounds.labels} * source.colours;
    executor_.fill_bytes(shapes_.reserve(bounds.labels), 0, bounds.labels);
    executor_.fill_bytes(samples_.reserve(sums), 0, sums);
    for_each_span(executor_, source.width, source.height, kGpuSpan,
                  AddRuns<T>{source, index, bounds.labels, shapes_.data(), samples_.data(), scale,
                             executor_.concurrent()});
    return RegionSums{shapes_.data(), samples_.data(), index,    bounds.labels,
                      source.colours, scale,           magnitude};
  });
}

RegionTable RegionSummer::table(const RegionSums& sums) {
  const auto shapes = executor_.fetch(sums.shapes, sums.labels);
  const auto samples = executor_.fetch(sums.samples, std::size_t{sums.labels} * sums.colours);
  RegionSums on_host = sums;
  on_host.shapes = shapes.data();
  on_host.samples = samples.data();
  RegionTable table{.regions = {}, .channels = sums.colours, .means = {}};
  for (u32 label = 0; label < sums.labels; ++label) {
    const ShapeSums& shape = shapes[label];
    if (shape.area == 0) continue;
    table.regions.push_back({ranked_ ? ranker_.ids()[label] : i32(label), std::int64_t(shape.area),
                             int(~shape.x_min_complement), int(~shape.y_min_complement),
                             int(shape.x_max), int(shape.y_max),
                             double(shape.x) / double(shape.area),
                             double(shape.y) / double(shape.area)});
    for (int c = 0; c < sums.colours; ++c) table.means.push_back(on_host.mean(label, c));
  }
  return table;
}

}  // namespace felzen
