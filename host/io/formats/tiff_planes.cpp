#include "host/io/formats/tiff_planes.hpp"

#include <algorithm>
#include <charconv>
#include <map>
#include <string>

namespace felzen::io {
namespace {

using Text = std::string_view;

Text after(Text text, Text key) {
  const std::size_t at = text.find(key);
  return at == Text::npos ? Text() : text.substr(at + key.size());
}

double number_in(Text text, double absent) {
  std::from_chars(text.data(), text.data() + text.size(), absent);
  return absent;
}

std::size_t count_in(Text text, std::size_t absent) {
  const double number = number_in(text, double(absent));
  return number >= 0 && number < 1e6 ? std::size_t(number) : 1'000'000;
}

/// Of the XML element that `element` starts within.
Text attribute(Text element, const std::string& name) {
  const Text value = after(element.substr(0, element.find('>')), ' ' + name + '=');
  return value.empty() ? value : value.substr(1, value.find(value[0], 1) - 1);
}

/// The text from each such element's name up to the next.
std::vector<Text> elements(Text xml, const std::string& name) {
  std::vector<Text> found;
  for (std::size_t at = 0; (at = xml.find(name + ' ', at + 1)) != Text::npos;) {
    if (xml[at - 1] != '<' && xml[at - 1] != ':') continue;
    if (!found.empty()) found.back().remove_suffix(xml.size() - at);
    found.push_back(xml.substr(at));
  }
  return found;
}

struct Series {
  std::map<char, std::size_t> sizes;
  std::string order = "CZT";  ///< From the fastest.

  std::size_t pages() const { return sizes.at('C') * sizes.at('Z') * sizes.at('T'); }
  std::size_t page(const std::map<char, std::size_t>& place) const {
    return place.at(order[0]) +
           sizes.at(order[0]) * (place.at(order[1]) + sizes.at(order[1]) * place.at(order[2]));
  }

  /// `stored` has the page of each plane in this order.
  void add_to(Planes& planes, const std::vector<std::size_t>& stored) const {
    for (std::size_t i = 0; i < sizes.at('Z') * sizes.at('T'); ++i) {
      std::vector<std::size_t>& channels = planes.images.emplace_back();
      for (std::size_t c = 0; c < sizes.at('C'); ++c)
        channels.push_back(
            stored[page({{'C', c}, {'Z', i % sizes.at('Z')}, {'T', i / sizes.at('Z')}})]);
    }
  }
};

std::vector<std::size_t> consecutive(std::size_t first, std::size_t count) {
  std::vector<std::size_t> pages(count);
  for (std::size_t& page : pages) page = first++;
  return pages;
}

std::optional<std::array<double, 3>> ome_spacing(Text pixels) {
  static const std::map<Text, double> kMicrons = {
      {"nm", 1e-3}, {"mm", 1e3}, {"cm", 1e4}, {"m", 1e6}};
  std::array<double, 3> spacing{};
  for (int i = 0; const std::string name : {"PhysicalSizeZ", "PhysicalSizeY", "PhysicalSizeX"}) {
    const auto unit = kMicrons.find(attribute(pixels, name + "Unit"));
    spacing[i++] =
        number_in(attribute(pixels, name), 0) * (unit == kMicrons.end() ? 1 : unit->second);
  }
  return std::ranges::min(spacing) > 0 ? std::optional(spacing) : std::nullopt;
}

Planes ome_planes(Text xml, std::size_t pages, int samples_per_pixel) {
  Planes planes;
  std::size_t used = 0;
  for (const Text pixels : elements(xml, "Pixels")) {
    const auto size = [&](const char* name) { return count_in(attribute(pixels, name), 1); };
    const Text order = attribute(pixels, "DimensionOrder");
    const Series series{
        {{'C', size("SizeC") / samples_per_pixel}, {'Z', size("SizeZ")}, {'T', size("SizeT")}},
        std::string(order.substr(std::min<std::size_t>(2, order.size())))};
    if (!std::ranges::is_permutation(series.order, Text("CZT")) || series.pages() == 0 ||
        series.pages() > pages - used)
      return {};
    std::vector<std::size_t> stored = consecutive(used, series.pages());
    for (const Text data : elements(pixels, "TiffData")) {
      const auto first = [&](const char* name) { return count_in(attribute(data, name), 0); };
      const std::size_t plane =
          series.page({{'C', first("FirstC")}, {'Z', first("FirstZ")}, {'T', first("FirstT")}});
      const std::size_t count =
          attribute(data, "IFD").empty() ? 0 : count_in(attribute(data, "PlaneCount"), 1);
      if (plane + count > stored.size() || first("IFD") + count > pages) return {};
      std::ranges::copy(consecutive(first("IFD"), count), stored.begin() + std::ptrdiff_t(plane));
    }
    if (used == 0) planes = {{}, series.sizes.at('Z'), ome_spacing(pixels)};
    if (planes.slices != series.sizes.at('Z')) planes.slices = 0;
    series.add_to(planes, stored);
    used += series.pages();
  }
  return used == pages ? planes : Planes{};
}

Planes imagej_planes(Text text, std::size_t pages, std::array<double, 2> pixel_size) {
  const auto size = [&](Text key) { return count_in(after(text, key), 1); };
  const Series series{
      {{'C', size("\nchannels=")}, {'Z', size("\nslices=")}, {'T', size("\nframes=")}}};
  if (series.pages() != pages) return {};
  Planes planes{{}, series.sizes.at('Z')};
  series.add_to(planes, consecutive(0, pages));
  if (const double step = std::abs(number_in(after(text, "\nspacing="), 0)); step > 0)
    planes.spacing = {step, pixel_size[0], pixel_size[1]};
  return planes;
}

}  // namespace

Planes planes_of(Text description, std::size_t pages, int samples_per_pixel,
                 std::array<double, 2> pixel_size) {
  Planes planes;
  if (description.contains("openmicroscopy.org"))
    planes = ome_planes(description, pages, std::max(samples_per_pixel, 1));
  else if (description.starts_with("ImageJ="))
    planes = imagej_planes(description, pages, pixel_size);
  for (std::size_t page = planes.images.empty() ? 0 : pages; page < pages; ++page)
    planes.images.push_back({page});
  return planes;
}

}  // namespace felzen::io
