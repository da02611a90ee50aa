#include "cuda/image/survey.hpp"

#include <algorithm>
#include <cstring>
#include <limits>
#include <type_traits>

#include "cuda/core/atomics.hpp"
#include "cuda/core/edge.hpp"
#include "cuda/image/sample_walk.cuh"
#include "cuda/runtime/for_each.cuh"

namespace felzen {
namespace {

template <class T>
struct Extremes {
  T least = std::numeric_limits<T>::max();
  T greatest = std::numeric_limits<T>::lowest();
  bool finite = true;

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

// Tells how many bits of 16-bit samples are in use, and how widely they spread.
struct DepthSums {
  u64 sums[Findings::kSums] = {};

  // In pieces whose sums fit narrow lanes.
  FELZEN_HD void add_all(const u16* samples, u32 count) {
    constexpr u32 kPiece = 1 << 15;
    for (u32 done = 0; done < count; done += kPiece)
      add_piece(samples + done, lesser(kPiece, count - done));
  }

  FELZEN_HD void add_piece(const u16* samples, u32 count) {
    u16 above[Findings::kDepths] = {};
    u32 high_bytes = 0;
    u32 squares = 0;
    for (std::size_t i = 0; i < count; ++i) {
      const u16 high = samples[i] >> 8;
      high_bytes += high;
      squares += u16(high * high);
      for (int depth = 0; depth < Findings::kDepths; ++depth)
        above[depth] += samples[i] > Findings::white_of(depth);
    }
    sums[Findings::kSamples] += count;
    sums[Findings::kHighBytes] += high_bytes;
    sums[Findings::kSquaredHighBytes] += squares;
    for (int depth = 0; depth < Findings::kDepths; ++depth)
      sums[Findings::kAbove + depth] += above[depth];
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
    DepthSums depths;
    walk_runs<T>(source, begin, end, [&](const T* samples, u32 count) {
      extremes.add_all(samples, count);
      if constexpr (std::is_same_v<T, u16>)
        if (source.depth_in_doubt) depths.add_all(samples, count);
    });
    if (!extremes.finite) {
      walk_pixels<T>(source, begin, end, [&](T sample, u32 pixel) {
        if (sample * 0 != 0) atomic::lower(&found.first_bad, u64{pixel});
      });
      return;
    }
    if (extremes.least > extremes.greatest) return;
    atomic::lower(&found.least_order, Findings::order_of(double(extremes.least)));
    atomic::lower(&found.greatest_order_complement, ~Findings::order_of(double(extremes.greatest)));
    for (int i = 0; i < Findings::kSums; ++i)
      if (depths.sums[i]) atomic::add(found.sums_less_one + i, depths.sums[i]);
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

bool needs_survey(const Source& source) {
  return (source.type != SampleType::u8 && source.type != SampleType::u16) ||
         source.depth_in_doubt || source.range_follows_samples();
}

Findings nothing_found() {
  Findings found;
  std::memset(&found, 0xff, sizeof found);
  return found;
}

}  // namespace

Survey::Survey(Executor& executor)
    : executor_(executor),
      resident_first_span_(executor.space()),
      resident_sources_(executor.space()),
      findings_(executor.space()),
      results_(executor.result_space()),
      range_finder_(executor) {}

const Findings& Survey::operator[](std::size_t input) const {
  static const Findings kNothing = nothing_found();
  return skipped_ ? kNothing : results_[input];
}

Findings* Survey::reset(std::size_t inputs) {
  skipped_ = false;
  results_.reserve(inputs);
  executor_.fill_bytes(findings_.reserve(inputs), 0xff, inputs);
  return findings_.data();
}

const Source* Survey::images(const std::vector<Source>& sources) {
  Source* const resident = executor_.send(resident_sources_, sources);
  skipped_ = std::ranges::none_of(sources, needs_survey);
  if (skipped_) return resident;
  Findings* const findings = reset(sources.size());
  // Every span adds to an image's sums, so fewer are better where there are any.
  const u32 gpu_length = std::ranges::any_of(sources, &Source::depth_in_doubt) ? 128 : 8;
  const u32 length = executor_.on_gpu() ? gpu_length : 4096;
  u32 spans = 0;
  first_span_.clear();
  for (const Source& source : sources) {
    first_span_.push_back(spans);
    if (needs_survey(source)) spans += divide_up(source.pixels(), length);
  }
  const u32* const first_span = executor_.send(resident_first_span_, first_span_);
  for_each(executor_, spans,
           SurveySpans{resident, first_span, u32(sources.size()), length, findings}, length);
  range_finder_.run(sources, resident, findings);
  executor_.copy(results_.data(), findings, sources.size());
  return resident;
}

void Survey::graph(u32 nodes, std::span<const WeightedEdge> edges) {
  Findings* const findings = reset(1);
  for_each(executor_, edges.size(), SurveyEdges{edges.data(), nodes, findings});
  executor_.copy(results_.data(), findings, 1);
}

}  // namespace felzen
