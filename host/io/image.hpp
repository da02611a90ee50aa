#pragma once

#include <felzen/bands.hpp>
#include <felzen/image.hpp>

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <vector>

namespace felzen::io {

/// The GeoTIFF tags that place a raster on the earth, as the file holds them.
struct GeoTags {
  std::map<std::uint32_t, std::vector<double>> numbers;  ///< By TIFF tag.
  std::vector<std::uint16_t> keys;
  std::string text;

  bool operator==(const GeoTags&) const = default;
};

/// A view with the memory behind it. It stays valid when moved, and copies share the pixels.
struct Image {
  ImageView view;
  std::shared_ptr<const GeoTags> georeferencing{};
  std::shared_ptr<std::uint8_t[]> pixels{};
  std::shared_ptr<std::uint8_t[]> mask{};  ///< Packed rows, or null.
  std::shared_ptr<const std::vector<Marker>> markers{};
  bool axes_unnamed = false;  ///< From an array to which `ReadOptions::channel_axis` applies.
  std::shared_ptr<const BandLevels> levels{};  ///< Where each band has a range of its own.

  ImageView to_segment() const { return levels ? levels->view() : view; }
};

}  // namespace felzen::io
