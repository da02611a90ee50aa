#include "cuda/stages/survey.hpp"

#include <cstring>
#include <limits>

#include "cuda/executor/for_each.cuh"
#include "cuda/portable/atomics.hpp"
#include "cuda/portable/edge.hpp"

namespace felzen {
namespace {

template <class T>
struct Extremes {
  T least = std::numeric_limits<T>::max();
  T greatest = std::numeric_limits<T>::lowest();
  bool finite = true;

  FELZEN_HD void add(T sample) {
    least = lesser(least, sample);
    greatest = greater(greatest, sample);
    finite &= sample * 0 == 0;
  }

  FELZEN_HD void add_all(const T* samples, u32 count) {
    T low = least;
    T high = greatest;
    T zero_if_finite = 0;
    FELZEN_SIMD_WITH(reduction(min : low) reduction(max : high) reduction(+ : zero_if_finite))
    for (std::size_t i = 0; i < count; ++i) {
      low = samples[i] < low ? samples[i] : low;
      high = samples[i] > high ? samples[i] : high;
      zero_if_finite += samples[i] * 0;
    }
    *this = {low, high, finite && zero_if_finite == 0};
  }
};

// Each index is a run of pixels in raster order, of one of the images.
struct SurveySpans {
  const Source* sources;
  const u32* first_span;
  u32 images;
  u32 length;
  Findings* findings;

  FELZEN_HD void operator()(std::size_t span) const {
    const u32 image = last_starting_by(u32(span), images, [&](u32 i) { return first_span[i]; });
    const Source source = sources[image];
    const u32 begin = (u32(span) - first_span[image]) * length;
    visit_sample_type(source.type, [&](auto zero) {
      survey<decltype(zero)>(source, begin, lesser(begin + length, source.pixels()),
                             findings[image]);
    });
  }

  template <class T>
  FELZEN_HD static void survey(const Source& source, u32 begin, u32 end, Findings& found) {
    Extremes<T> extremes;
    // Most images are packed and in order, and so one run of samples, which the CPU takes in
    // vectors.
    if (!source.may_be_masked() &&
        source.strides.pixel == source.colours * std::ptrdiff_t{sizeof(T)} &&
        (source.colours == 1 || source.strides.channel == std::ptrdiff_t{sizeof(T)}) &&
        source.strides.row == source.strides.pixel * source.width)
      extremes.add_all(source.address<T>(0, 0, 0) + std::size_t{begin} * source.colours,
                       (end - begin) * source.colours);
    if (extremes.least > extremes.greatest || !extremes.finite)
      extremes = by_pixel<T>(source, begin, end, found);
    if (extremes.least > extremes.greatest || !extremes.finite) return;
    atomic::lower(&found.least_order, Findings::order_of(double(extremes.least)));
    atomic::lower(&found.greatest_order_complement, ~Findings::order_of(double(extremes.greatest)));
  }

  template <class T>
  FELZEN_HD static Extremes<T> by_pixel(const Source& source, u32 begin, u32 end, Findings& found) {
    Extremes<T> extremes;
    int x = int(begin % source.width);
    int y = int(begin / source.width);
    for (u32 pixel = begin; pixel < end; ++pixel) {
      if (!source.masked<T>(x, y))
        for (int c = 0; c < source.colours; ++c) extremes.add(*source.address<T>(x, y, c));
      if (!extremes.finite) {
        atomic::lower(&found.first_bad, u64{pixel});
        break;
      }
      if (++x == source.width) {
        x = 0;
        ++y;
      }
    }
    return extremes;
  }
};

struct SetAutomaticRanges {
  Source* sources;
  const Findings* findings;

  FELZEN_HD void operator()(std::size_t i) const {
    if (sources[i].automatic_range)
      sources[i].set_range(findings[i].least(), findings[i].greatest());
  }
};

struct SurveyEdges {
  const WeightedEdge* edges;
  u32 nodes;
  Findings* findings;

  FELZEN_HD void operator()(std::size_t i) const {
    if (!is_valid(edges[i], nodes)) atomic::lower(&findings->first_bad, u64{i});
  }
};

}  // namespace

Survey::Survey(Executor& executor)
    : executor_(executor),
      resident_first_span_(executor.space()),
      resident_sources_(executor.space()),
      findings_(executor.space()),
      results_(executor.result_space()) {}

Findings* Survey::reset(std::size_t inputs) {
  results_.reserve(inputs);
  executor_.fill_bytes(findings_.reserve(inputs), 0xff, inputs);
  return findings_.data();
}

const Source* Survey::images(const std::vector<Source>& sources) {
  Source* const resident = executor_.send(resident_sources_, sources);
  Findings* const findings = reset(sources.size());
  const u32 length = executor_.on_gpu() ? 8 : 4096;
  u32 spans = 0;
  first_span_.clear();
  for (const Source& source : sources) {
    first_span_.push_back(spans);
    if (source.type != SampleType::u8 || source.automatic_range)
      spans += divide_up(source.pixels(), length);
  }
  if (spans) {
    const u32* const first_span = executor_.send(resident_first_span_, first_span_);
    for_each(executor_, spans,
             SurveySpans{resident, first_span, u32(sources.size()), length, findings}, length);
    for_each(executor_, sources.size(), SetAutomaticRanges{resident, findings});
  }
  executor_.copy(results_.data(), findings, sources.size());
  return resident;
}

void Survey::graph(u32 nodes, std::span<const WeightedEdge> edges) {
  Findings* const findings = reset(1);
  for_each(executor_, edges.size(), SurveyEdges{edges.data(), nodes, findings});
  executor_.copy(results_.data(), findings, 1);
}

}  // namespace felzen
