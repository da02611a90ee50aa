#include "host/io/markers.hpp"

#include <fmt/format.h>
#include <felzen/error.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "host/io/pixels.hpp"

namespace felzen::io {
namespace {

constexpr std::string_view kAdvice =
    ": draw the object in green and the background in blue or red, on a copy of the image or on a "
    "plain or transparent canvas";

using Markers = std::vector<Marker>;

struct Colour {
  std::array<std::uint8_t, 3> rgb;
  bool opaque;

  int brightest() const { return std::ranges::max(rgb); }
  int saturation() const { return brightest() - std::ranges::min(rgb); }
  /// By how much a channel exceeds both others.
  int lead(int c) const { return rgb[c] - std::max(rgb[(c + 1) % 3], rgb[(c + 2) % 3]); }
  int distance(const Colour& other) const {
    int most = 0;
    for (int c = 0; c < 3; ++c) most = std::max(most, std::abs(rgb[c] - other.rgb[c]));
    return most;
  }
};

// As a paint program shows them.
std::vector<Colour> colours_of(const ImageView& view) {
  const bool real = view.type == SampleType::f32 || view.type == SampleType::f64;
  const double whole_white = view.type == SampleType::u16 ? 65535 : 255;
  const double white = real ? 1 : whole_white;
  const int bands = view.colour_channels();
  std::vector<Colour> colours(view.pixels());
  for_each_pixel(view, [&](std::size_t pixel, auto sample) {
    const auto level = [&](int channel) {
      const double scaled = static_cast<double>(sample(channel)) * 255 / white;
      return static_cast<std::uint8_t>(scaled > 0 ? std::min(scaled, 255.0) : 0);
    };
    for (int c = 0; c < 3; ++c) colours[pixel].rgb[c] = level(bands < 3 ? 0 : c);
    if (view.order == ChannelOrder::bgr) std::ranges::reverse(colours[pixel].rgb);
    // Brushes are often translucent, but their faint fringe is no stroke.
    colours[pixel].opaque = !view.alpha || level(bands) >= 48;
  });
  return colours;
}

// Empty unless every pixel is 0, 1 or 2.
Markers from_numbers(const ImageView& view) {
  Markers markers(view.pixels());
  bool numbers = true;
  for_each_pixel(view, [&](std::size_t pixel, auto sample) {
    for (int c = 1; c < view.colour_channels(); ++c) numbers &= sample(c) == sample(0);
    numbers &= sample(0) == 0 || sample(0) == 1 || sample(0) == 2;
    if (numbers) markers[pixel] = static_cast<Marker>(static_cast<int>(sample(0)));
  });
  return numbers ? markers : Markers{};
}

/// What the strokes were drawn on.
class Canvas {
 public:
  Canvas(const std::vector<Colour>& drawing, const ImageView& image) : copy_(colours_of(image)) {
    std::array<std::size_t, 256> greys{};
    for (const Colour& colour : drawing)
      if (colour.opaque && colour.saturation() <= kNoise) ++greys[colour.rgb[1]];
    const auto grey = static_cast<std::uint8_t>(std::ranges::max_element(greys) - greys.begin());
    plain_ = {{grey, grey, grey}, true};
    std::size_t copied = 0;
    std::size_t blank = 0;
    for (std::size_t i = 0; i < drawing.size(); ++i) {
      copied += drawing[i].opaque ? drawing[i].distance(copy_[i]) <= kNoise : !copy_[i].opaque;
      blank += !drawing[i].opaque || drawing[i].distance(plain_) <= kNoise;
    }
    if (copied < blank || 2 * copied < drawing.size()) copy_.clear();
  }

  bool is_copy() const { return !copy_.empty(); }
  const Colour& at(std::size_t pixel) const { return is_copy() ? copy_[pixel] : plain_; }

  static constexpr int kNoise = 24;  ///< What saving as JPEG may change.

 private:
  std::vector<Colour> copy_;
  Colour plain_{};
};

enum Ink : std::uint8_t { kRed, kGreen, kBlue, kOtherColour, kNeutral, kNoInk, kInks };

Ink ink_of(const Colour& colour, const Colour& beneath) {
  constexpr int kVivid = 96;
  constexpr int kLead = 40;
  if (!colour.opaque || colour.distance(beneath) <= 2 * Canvas::kNoise) return kNoInk;
  if (colour.saturation() < kVivid) return kNeutral;
  for (const Ink ink : {kRed, kGreen, kBlue})
    // The soft edge of a green stroke on a red flower is red, but less so than the flower.
    if (colour.lead(ink) >= kLead) return colour.lead(ink) > beneath.lead(ink) ? ink : kNoInk;
  return kOtherColour;
}

// Empty unless much of the drawing is transparent or of one middle grey.
Markers from_black_and_white(const std::vector<Colour>& drawing) {
  Markers markers(drawing.size());
  std::array<std::size_t, 256> unmarked{};
  for (std::size_t i = 0; i < drawing.size(); ++i) {
    const int level = drawing[i].opaque ? drawing[i].brightest() : 128;
    if (level < Canvas::kNoise)
      markers[i] = Marker::background;
    else if (level > 255 - Canvas::kNoise)
      markers[i] = Marker::object;
    else if (drawing[i].saturation() <= Canvas::kNoise || !drawing[i].opaque)
      ++unmarked[level];
  }
  const auto between = static_cast<std::size_t>(std::ranges::count(markers, Marker::none));
  const std::size_t canvas = std::ranges::max(unmarked);
  return 2 * canvas > between && 50 * canvas > drawing.size() ? markers : Markers{};
}

Markers from_strokes(const std::vector<Colour>& drawing, const ImageView& image) {
  const Canvas canvas(drawing, image);
  std::vector<Ink> inks(drawing.size());
  std::array<std::size_t, kInks> counts{};
  for (std::size_t i = 0; i < drawing.size(); ++i)
    ++counts[inks[i] = ink_of(drawing[i], canvas.at(i))];
  std::array<Ink, 3> used = {kGreen, kRed, kBlue};
  std::ranges::stable_sort(used, std::greater(), [&](Ink ink) { return counts[ink]; });
  const std::size_t strokes = counts[used[0]] + counts[used[1]];

  if (strokes + counts[kOtherColour] == 0 && !canvas.is_copy())
    if (Markers markers = from_black_and_white(drawing); !markers.empty()) return markers;
  if (counts[kNeutral] > std::max(strokes, drawing.size() / 10))
    throw Error(fmt::format("is neither a plain canvas nor a copy of the image{}", kAdvice));
  if (counts[kOtherColour] > strokes / 5)
    throw Error(fmt::format("has strokes that are not green, red or blue{}", kAdvice));
  if (counts[used[1]] <= counts[used[0]] / 1000)
    throw Error(fmt::format("has no strokes in two colours{}", kAdvice));
  if (counts[used[2]] > counts[used[1]] / 10)
    throw Error(fmt::format("has strokes in three colours{}", kAdvice));

  const Ink object = used[2] == kGreen ? kRed : kGreen;
  const Ink background = used[2] == kBlue ? kRed : kBlue;
  Markers markers(drawing.size());
  for (std::size_t i = 0; i < markers.size(); ++i) {
    if (inks[i] == object) markers[i] = Marker::object;
    if (inks[i] == background) markers[i] = Marker::background;
  }
  return markers;
}

}  // namespace

void mark_with(Image& image, const Image& drawing) {
  const ImageView& view = drawing.view;
  check_same_size(view, image.view, "the markers are");
  Markers markers = from_numbers(view);
  if (markers.empty()) markers = from_strokes(colours_of(view), image.view);
  image.markers = std::make_shared<const Markers>(std::move(markers));
  image.view.markers = {image.markers->data()};
}

}  // namespace felzen::io
