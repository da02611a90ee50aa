// A file that GDAL or OpenSlide has opened, in a module of its own. Everything throws `Error`.
#pragma once

#include <array>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <felzen/error.hpp>
#include <felzen/image.hpp>

namespace felzen::io {

struct Raster {
  struct Band {
    std::optional<double> nodata{};
    bool alpha = false;
  };

  std::uint64_t width = 0;
  std::uint64_t height = 0;
  SampleType type = SampleType::u8;
  std::vector<Band> bands{};
  int bits = 0;  ///< That the samples are declared to use, or 0.
  std::vector<std::array<std::uint8_t, 4>> palette{};
  std::string place{};  ///< A TIFF of one pixel with its georeferencing, if it has any.
  bool has_pages = false;
  /// Fills interleaved rows of those bands, which count from 0.
  std::function<void(std::span<const int> bands, int top, int rows, void* to)> read{};
  /// Empty unless the file has a mask for all bands.
  std::function<void(int top, int rows, std::uint8_t* to)> read_mask{};
};

inline void check_level(int level, int levels) {
  if (level < 0 || level >= levels)
    throw Error("has no level " + std::to_string(level) +
                "; --level counts from 0, and the last is " + std::to_string(levels - 1));
}

}  // namespace felzen::io
