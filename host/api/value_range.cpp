#include "host/api/value_range.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

#include <felzen/error.hpp>

#include "host/base/text.hpp"

namespace felzen {
namespace {

using Kind = ValueRange::Kind;

bool is_float(SampleType type) { return type == SampleType::f32 || type == SampleType::f64; }

bool is_in_doubt(const ImageView& image) {
  return image.range.kind == Kind::by_type && image.type == SampleType::u16;
}

// It gives the same labels with any range.
bool is_blank(const Findings& found) { return found.least() == found.greatest(); }

std::string span_text(const ImageView& image, const Findings& found) {
  const auto text = [&](double value) {
    if (image.type == SampleType::f32) return to_text(float(value));
    return is_float(image.type) || std::abs(value) > 1e18 ? to_text(value) : to_text(i64(value));
  };
  return "the samples span " + text(found.least()) + ".." + text(found.greatest());
}

std::string flag_for(int low, int high) { return "--range " + to_text(low) + ':' + to_text(high); }

// The flag for a usual range that the samples fill more than a quarter of, if there is one.
std::string usual_flag(const Findings& found) {
  if (found.least() >= -1 && found.greatest() <= 1 && found.least() < 0) return flag_for(-1, 1);
  for (int depth = 0; depth <= Findings::kDepths && found.least() >= 0; ++depth) {
    const int white = Findings::white_of(depth);
    if (found.greatest() <= white && 4 * found.greatest() > white) return flag_for(0, white);
  }
  return {};
}

void check_depth(const ImageView& image, const Findings& found) {
  if (is_blank(found)) return;
  const u64 strays = possible_strays(found.sum(Findings::kSamples), image.colour_channels());
  int depth = 0;
  while (depth < Findings::kDepths && found.sum(Findings::kAbove + depth) > strays) ++depth;
  if (depth == Findings::kDepths) return;
  const std::string bits = to_text(8 + 2 * depth);
  throw InvalidInput(span_text(image, found) + ", and 99.9% of them fit " + bits +
                     " of their 16 bits, so the range is ambiguous: pass " +
                     flag_for(0, Findings::white_of(depth)) + " for " + bits + "-bit data, " +
                     flag_for(0, 65535) +
                     " for a dark 16-bit image, or --range auto for the image's own range");
}

void check_scale_is_evident(const ImageView& image, const Findings& found) {
  if (image.type == SampleType::u8) return;
  if (image.type == SampleType::u16) {
    check_depth(image, found);
    return;
  }
  // Filters overshoot 0..1 a little. Data in -1..1 or 0..255 is another scale.
  if (is_float(image.type) && found.least() >= -0.5 && found.greatest() <= 1.5) return;
  const std::string usual = usual_flag(found);
  throw InvalidInput(span_text(image, found) + ", and " +
                     (is_float(image.type) ? "floats are expected in 0..1"
                                           : "this integer type has no usual range") +
                     ": pass " + (usual.empty() ? "" : usual + " if that is their scale, ") +
                     "--range auto for the image's own range, or --range LO:HI with the values of "
                     "black and white");
}

void check_levels_fit(const ImageView& image, const Findings& found, ValueRange range) {
  // Past this, squared differences would overflow float32.
  constexpr double kFarthestLevel = 1e15;
  Source levels{};
  levels.set_range(range.low, range.high);
  const auto usable = [&](double sample) {
    return std::abs((sample - levels.low) * levels.scale) <= kFarthestLevel;
  };
  const double unseen = image.type == SampleType::u8 ? 255 : 65535;
  const bool surveyed = image.type != SampleType::u8 && image.type != SampleType::u16;
  if (found.has_samples() ? usable(found.least()) && usable(found.greatest())
                          : surveyed || (usable(0) && usable(unseen)))
    return;
  throw InvalidInput("the samples lie too far outside the range " + to_text(range.low) + ".." +
                     to_text(range.high) + "; mask out no-data values, or widen it");
}

bool are_percentiles(double low, double high) { return low >= 0 && low < high && high <= 100; }

std::optional<double> whole_text_as_number(std::string_view text) {
  double number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc{} || end != text.data() + text.size()) return std::nullopt;
  return number;
}

}  // namespace

std::optional<ValueRange> ValueRange::parse(std::string_view text) {
  if (text == "auto") return automatic();
  const std::size_t colon = text.find(':');
  if (colon == std::string_view::npos) return std::nullopt;
  std::string_view ends[] = {text.substr(0, colon), text.substr(colon + 1)};
  const bool in_percent = ends[0].ends_with('%') && ends[1].ends_with('%');
  for (std::string_view& end : ends) end.remove_suffix(in_percent);
  const std::optional<double> low = whole_text_as_number(ends[0]);
  const std::optional<double> high = whole_text_as_number(ends[1]);
  if (!low || !high) return std::nullopt;
  if (in_percent && are_percentiles(*low, *high)) return percentiles(*low, *high);
  if (!in_percent && *low < *high && std::isfinite(*high - *low)) return between(*low, *high);
  return std::nullopt;
}

ValueRange presumed_range(const ImageView& image) {
  if (image.range.kind == Kind::given) return image.range;
  if (image.type == SampleType::u8) return ValueRange::between(0, 255);
  return ValueRange::between(0, image.type == SampleType::u16 ? 65535 : 1);
}

std::vector<Source>& with_presumed_ranges(std::vector<Source>& sources,
                                          std::span<const ImageView> images) {
  for (std::size_t i = 0; i < sources.size(); ++i) {
    const ValueRange range = presumed_range(images[i]);
    sources[i].set_range(range.low, range.high);
    sources[i].depth_in_doubt = is_in_doubt(images[i]);
    const ValueRange& wanted = images[i].range;
    if (wanted.kind != Kind::percentiles) continue;
    if (!are_percentiles(wanted.low, wanted.high))
      throw InvalidInput("a range's percentiles must ascend within 0 to 100");
    sources[i].percentiles[0] = wanted.low;
    sources[i].percentiles[1] = wanted.high;
  }
  return sources;
}

ValueRange checked_range(const ImageView& image, const Findings& found) {
  if (found.has_bad())
    throw InvalidInput("the pixel at x = " + to_text(found.first_bad % image.width) +
                       ", y = " + to_text(found.first_bad / image.width) +
                       " is NaN or infinite; mask such pixels out, or replace them");
  if (image.range.kind == Kind::by_type) check_scale_is_evident(image, found);
  const ValueRange range = image.range.follows_samples()
                               ? ValueRange::between(found.low, found.high)
                               : presumed_range(image);
  check_levels_fit(image, found, range);
  return range;
}

std::string range_warning(const ImageView& image, const Findings& found, int segments) {
  if (!is_in_doubt(image) || is_blank(found)) return {};
  const auto mean = [&](Findings::Sum which) {
    return double(found.sum(which)) / double(found.sum(Findings::kSamples));
  };
  // In levels. Unlike the span, it hardly notices a dead pixel.
  const double variance =
      mean(Findings::kSquaredHighBytes) - mean(Findings::kHighBytes) * mean(Findings::kHighBytes);
  const double share = (found.greatest() - found.least()) / 65535;
  if (variance > 4 * 4 && share > (segments == 1 ? 0.5 : 1.0 / 16)) return {};
  return span_text(image, found) +
         " and vary little within 0..65535, so the image counts as nearly flat: pass --range auto "
         "for its own range, or --range LO:HI with the values of black and white";
}

void ClipRange::apply(ImageView& frame) {
  if (!is_in_doubt(frame)) return;
  if (settled_) {
    frame.range = presumed_range(frame);
    return;
  }
  const std::span<const ImageView> frames(&frame, 1);
  survey_.images(with_presumed_ranges(staging_.stage(frames), frames));
  executor_.wait();
  checked_range(frame, survey_[0]);
  settled_ = !is_blank(survey_[0]);
}

}  // namespace felzen
