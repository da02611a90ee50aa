#include "host/api/value_range.hpp"

#include <algorithm>
#include <cmath>

#include <felzen/error.hpp>

#include "host/methods/text.hpp"

namespace felzen {
namespace {

using Kind = ValueRange::Kind;

constexpr const char* kRemedy =
    "give the values that mean black and white with --range LO:HI, or take the image's own with "
    "--range auto (`range` in the library)";

bool is_float(SampleType type) { return type == SampleType::f32 || type == SampleType::f64; }

std::string span_text(const ImageView& image, const Findings& found) {
  const auto text = [&](double value) {
    return image.type == SampleType::f32 ? to_text(float(value)) : to_text(value);
  };
  return "the samples span " + text(found.least()) + ".." + text(found.greatest());
}

bool scale_is_evident(SampleType type, const Findings& found) {
  if (type == SampleType::u8 || type == SampleType::u16) return true;
  // Filters overshoot 0..1 a little. Data in -1..1 or 0..255 is another scale.
  return is_float(type) && found.least() >= -0.5 && found.greatest() <= 1.5;
}

}  // namespace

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
  }
  return sources;
}

ValueRange checked_range(const ImageView& image, const Findings& found) {
  if (found.has_bad())
    throw InvalidInput("the pixel at x = " + to_text(found.first_bad % image.width) +
                       ", y = " + to_text(found.first_bad / image.width) +
                       " is NaN or infinite; mask such pixels out, or replace them");
  if (image.range.kind == Kind::by_type && !scale_is_evident(image.type, found))
    throw InvalidInput(span_text(image, found) + ", and " +
                       (is_float(image.type) ? "floats are expected in 0..1"
                                             : "this integer type has no usual range") +
                       ": " + kRemedy);
  const ValueRange range = image.range.kind == Kind::automatic
                               ? ValueRange::between(found.least(), found.greatest())
                               : presumed_range(image);
  // Past this, squared differences would overflow float32.
  constexpr double kFarthestLevel = 1e15;
  Source levels{};
  levels.set_range(range.low, range.high);
  const auto usable = [&](double sample) {
    return std::abs((sample - levels.low) * levels.scale) <= kFarthestLevel;
  };
  const bool fits = found.has_samples()
                        ? usable(found.least()) && usable(found.greatest())
                        : image.type != SampleType::u8 || (usable(0) && usable(255));
  if (!fits)
    throw InvalidInput("the samples lie too far outside the range " + to_text(range.low) + ".." +
                       to_text(range.high) + "; mask out no-data values, or widen it");
  return range;
}

std::string range_warning(const ImageView& image, const Findings& found, int segments) {
  if (image.range.kind != Kind::by_type) return {};
  const ValueRange range = presumed_range(image);
  const double share = (found.greatest() - found.least()) / range.high;
  // 12-bit data in 16-bit samples fills a sixteenth.
  if (share == 0 || share > (segments == 1 ? 0.5 : 1.0 / 16)) return {};
  return span_text(image, found) + ", a small part of 0.." + to_text(range.high) +
         ", so the image counts as nearly flat: " + kRemedy;
}

}  // namespace felzen
