// A radix selection. Each pass counts one more byte of the samples that agree with the one sought
// in the bytes before it. A last pass finds the neighbours that the range's ends depend on.
#include "cuda/image/range_finder.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <type_traits>

#include "cuda/core/atomics.hpp"
#include "cuda/image/sample_walk.cuh"
#include "cuda/runtime/for_each.cuh"

namespace felzen {
namespace {

using End = RangeFinder::End;

constexpr u32 kDigits = 256;
constexpr u32 kBins = 2 * kDigits;  // For the low and for the high end.
// One CPU thread fills a block's histogram. On a GPU, blocks spread the atomics.
constexpr u32 kBlockPixels = 1 << 16;
constexpr u64 kNoSample = ~u64{0};
// A stray sample lies beyond the bulk by more than this share of the bulk's width.
constexpr double kStrayDistance = 0.25;

/// An integer of the sample's size and order. Adding 0 makes -0 and 0 one value.
template <class T>
FELZEN_HD u64 key_of(T sample) {
  if constexpr (sizeof(T) == 8) {
    return Findings::order_of(double(sample) + 0);
  } else if constexpr (std::is_same_v<T, float>) {
    const u32 bits = bit_cast<u32>(sample + 0);
    return bits ^ (-(bits >> 31) | u32{1} << 31);
  } else {
    return u64(i64{sample} - std::numeric_limits<T>::min());
  }
}

FELZEN_HD double sample_of(SampleType type, u64 key) {
  return visit_sample_type(type, [=](auto zero) {
    using T = decltype(zero);
    if constexpr (sizeof(T) == 8)
      return Findings::value_of(key);
    else if constexpr (std::is_same_v<T, float>)
      return double(bit_cast<float>(key >> 31 ? u32(key) ^ u32{1} << 31 : ~u32(key)));
    else
      return double(i64(key) + std::numeric_limits<T>::min());
  });
}

// In NumPy's way, which is exact at both ends.
FELZEN_HD double interpolated(double from, double to, double share) {
  return share < 0.5 ? from + (to - from) * share : to - (to - from) * (1 - share);
}

struct Search {
  Source* sources;
  Findings* findings;
  const RangeFinder::Start* starts;
  End* ends;
  u32* block_bins;
  u64* image_bins;
  u32 images;
  u32 length;   ///< Of a span.
  bool shared;  ///< Whether several spans make up a block.
  int pass;

  struct Span {
    u32 image;
    u32 begin;
    u32 end;
  };

  FELZEN_HD Span locate(std::size_t span) const {
    const u32 image = last_starting_by(u32(span), images, [&](u32 i) { return starts[i].span; });
    const u32 begin = (u32(span) - starts[image].span) * length;
    return {image, begin, lesser(begin + length, sources[image].pixels())};
  }
  FELZEN_HD bool searches(std::size_t image) const {
    return starts[image].span != starts[image + 1].span && !ends[2 * image].whole;
  }
  /// That of this pass included.
  FELZEN_HD int bytes_left(std::size_t image) const {
    return int(sample_bytes(sources[image].type)) - pass;
  }
};

struct CountDigits : Search {
  FELZEN_HD void operator()(std::size_t index) const {
    const Span span = locate(index);
    if (!searches(span.image) || bytes_left(span.image) <= 0) return;
    visit_sample_type(sources[span.image].type, [&](auto zero) { count<decltype(zero)>(span); });
  }

  template <class T>
  FELZEN_HD void count(Span span) const {
    const Source source = sources[span.image];
    const int shift = 8 * (bytes_left(span.image) - 1);
    const u64 low = ends[2 * span.image].key << 8;
    const u64 high = ends[2 * span.image + 1].key << 8;
    const bool contended = shared;
    u32* const bins =
        block_bins + std::size_t{starts[span.image].block + span.begin / kBlockPixels} * kBins;
    walk_runs<T>(source, span.begin, span.end, [=](const T* samples, u32 count) {
      for (u32 i = 0; i < count; ++i) {
        const u64 leading = key_of(samples[i]) >> shift;
        // While the ends agree, the low end's bins serve both.
        if (leading - low < kDigits)
          atomic::add(bins + (leading - low), 1u, contended);
        else if (leading - high < kDigits)
          atomic::add(bins + kDigits + (leading - high), 1u, contended);
      }
    });
  }
};

// Also clears the blocks' bins for the next pass.
struct SumBlocks : Search {
  FELZEN_HD void operator()(std::size_t index) const {
    const std::size_t image = index / kBins;
    u64 sum = 0;
    for (std::size_t block = starts[image].block; block < starts[image + 1].block; ++block) {
      u32& bin = block_bins[block * kBins + index % kBins];
      sum += bin;
      bin = 0;
    }
    image_bins[index] = sum;
  }
};

struct ChooseDigits : Search {
  FELZEN_HD void operator()(std::size_t image) const {
    if (!searches(image) || !findings[image].has_samples() || bytes_left(image) <= 0) return;
    End& low = ends[2 * image];
    End& high = ends[2 * image + 1];
    const u64* const bins = image_bins + image * kBins;
    if (pass == 0) set_ranks(sources[image], bins, low, high);
    descend(high, low.key == high.key ? bins : bins + kDigits);
    const u64 equal_to_low = descend(low, bins);
    low.whole = sources[image].automatic_range && surely_has_no_strays(image);
    if (low.whole || bytes_left(image) > 1) return;
    low.limit = sample_of(sources[image].type, low.key);
    high.limit = sample_of(sources[image].type, high.key);
    low.nearest = high.nearest = kNoSample;
    if (sources[image].automatic_range) {
      const double margin = (high.limit - low.limit) * kStrayDistance;
      low.limit -= margin;
      high.limit += margin;
      low.looking = findings[image].least() <= low.limit;
      high.looking = findings[image].greatest() >= high.limit;
    } else {
      low.looking = low.rank + 1 == equal_to_low;
      high.looking = high.rank == 0;
    }
  }

  // Goes by the narrowest bulk that the bytes found so far allow.
  FELZEN_HD bool surely_has_no_strays(std::size_t image) const {
    const int unknown = 8 * (bytes_left(image) - 1);
    const double low = sample_of(sources[image].type, ((ends[2 * image].key + 1) << unknown) - 1);
    const double high = sample_of(sources[image].type, ends[2 * image + 1].key << unknown);
    const double margin = (high - low) * kStrayDistance;
    return findings[image].least() > low - margin && findings[image].greatest() < high + margin;
  }

  // Of the two samples around a percentile, the outer one is sought.
  FELZEN_HD static void set_ranks(const Source& source, const u64* bins, End& low, End& high) {
    u64 samples = 0;
    for (u32 digit = 0; digit < kDigits; ++digit) samples += bins[digit];
    if (source.automatic_range) {
      low.rank = possible_strays(samples, source.colours);
      high.rank = samples - 1 - low.rank;
      return;
    }
    const double low_place = double(samples - 1) * (source.percentiles[0] / 100);
    const double high_place = double(samples - 1) * (source.percentiles[1] / 100);
    low.rank = u64(low_place);
    low.share = low_place - double(low.rank);
    high.rank = u64(ceil(high_place));
    high.share = high_place - (double(high.rank) - 1);
  }

  // Returns how many samples have the longer key.
  FELZEN_HD static u64 descend(End& end, const u64* bins) {
    u32 digit = 0;
    for (; digit + 1 < kDigits && end.rank >= bins[digit]; ++digit) end.rank -= bins[digit];
    end.key = end.key << 8 | digit;
    return bins[digit];
  }
};

struct FindNearest : Search {
  FELZEN_HD void operator()(std::size_t index) const {
    const Span span = locate(index);
    End& low = ends[2 * span.image];
    End& high = ends[2 * span.image + 1];
    if (!low.looking && !high.looking) return;
    const Source source = sources[span.image];
    const double above = low.limit;
    const double below = high.limit;
    double least = HUGE_VAL;
    double greatest = -HUGE_VAL;
    visit_sample_type(source.type, [&](auto zero) {
      using T = decltype(zero);
      walk_runs<T>(source, span.begin, span.end, [&](const T* samples, u32 count) {
        for (u32 i = 0; i < count; ++i) {
          const auto sample = double(samples[i]);
          if (sample < least && sample > above) least = sample;
          if (sample > greatest && sample < below) greatest = sample;
        }
      });
    });
    if (least != HUGE_VAL) atomic::lower(&low.nearest, Findings::order_of(least));
    if (greatest != -HUGE_VAL) atomic::lower(&high.nearest, ~Findings::order_of(greatest));
  }
};

struct SetRanges : Search {
  FELZEN_HD void operator()(std::size_t image) const {
    if (!sources[image].range_follows_samples()) return;
    Findings& found = findings[image];
    found.low = found.least();
    found.high = found.greatest();
    if (searches(image) && found.has_samples() && !found.has_bad()) narrow(image, found);
    sources[image].set_range(found.low, found.high);
  }

  // A range without width, as around a few dots on black, leaves the whole one in force.
  FELZEN_HD void narrow(std::size_t image, Findings& found) const {
    const End& low = ends[2 * image];
    const End& high = ends[2 * image + 1];
    double from = sample_of(sources[image].type, low.key);
    double to = sample_of(sources[image].type, high.key);
    const double next =
        low.looking && low.nearest != kNoSample ? Findings::value_of(low.nearest) : from;
    const double previous =
        high.looking && high.nearest != kNoSample ? Findings::value_of(~high.nearest) : to;
    if (!sources[image].automatic_range) {
      from = interpolated(from, next, low.share);
      to = interpolated(previous, to, high.share);
    } else if (from < to) {
      from = low.looking ? lesser(from, next) : found.low;
      to = high.looking ? greater(to, previous) : found.high;
    }
    if (from < to) {
      found.low = from;
      found.high = to;
    }
  }
};

bool needs_search(const Source& source) {
  return source.range_follows_samples() &&
         (source.percentiles[0] > 0 || source.percentiles[1] < 100);
}

}  // namespace

RangeFinder::RangeFinder(Executor& executor)
    : executor_(executor),
      resident_starts_(executor.space()),
      ends_(executor.space()),
      block_bins_(executor.space()),
      image_bins_(executor.space()) {}

void RangeFinder::run(std::span<const Source> sources, Source* resident, Findings* findings) {
  constexpr std::size_t kGroup = 1024;  // Or the histograms of tiny images would dwarf them.
  for (std::size_t first = 0; first < sources.size(); first += kGroup) {
    const auto group = sources.subspan(first, std::min(kGroup, sources.size() - first));
    if (std::ranges::any_of(group, &Source::range_follows_samples))
      run_group(group, resident + first, findings + first);
  }
}

void RangeFinder::run_group(std::span<const Source> sources, Source* resident, Findings* findings) {
  const u32 length = executor_.on_gpu() ? 16 : kBlockPixels;
  int passes = 0;
  Start next{};
  starts_.assign(1, next);
  for (const Source& source : sources) {
    if (needs_search(source)) {
      next.span += divide_up(source.pixels(), length);
      next.block += divide_up(source.pixels(), kBlockPixels);
      passes = std::max(passes, int(sample_bytes(source.type)));
    }
    starts_.push_back(next);
  }
  const std::size_t images = sources.size();
  Search search{.sources = resident,
                .findings = findings,
                .starts = executor_.send(resident_starts_, starts_),
                .ends = ends_.reserve(2 * images),
                .block_bins = block_bins_.reserve(std::size_t{next.block} * kBins),
                .image_bins = image_bins_.reserve(images * kBins),
                .images = u32(images),
                .length = length,
                .shared = length < kBlockPixels,
                .pass = 0};
  executor_.fill_bytes(search.ends, 0, 2 * images);
  executor_.fill_bytes(search.block_bins, 0, std::size_t{next.block} * kBins);
  for (; search.pass < passes; ++search.pass) {
    for_each(executor_, next.span, CountDigits{search}, length);
    for_each(executor_, images * kBins, SumBlocks{search});
    for_each(executor_, images, ChooseDigits{search}, kBins);
  }
  for_each(executor_, next.span, FindNearest{search}, length);
  for_each(executor_, images, SetRanges{search});
}

}  // namespace felzen
