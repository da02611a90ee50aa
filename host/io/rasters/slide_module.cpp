// libfelzen_slide.so: whole slides, through OpenSlide.
#include <openslide.h>

#include <algorithm>
#include <cmath>
#include <memory>

#include "host/io/rasters/raster.hpp"

namespace felzen::io {
namespace {

void check(openslide_t* slide) {
  if (const char* const error = openslide_get_error(slide)) throw Error(error);
}

std::uint8_t sample_of(std::uint32_t argb, int band) {
  const std::uint32_t alpha = argb >> 24;
  if (band == 3) return alpha;
  const std::uint32_t premultiplied = argb >> (16 - 8 * band) & 255;
  return alpha % 255 ? premultiplied * 255 / alpha : premultiplied;
}

// A region is placed in pixels of level 0, and resampled where that falls between the level's own.
// Reading in fixed blocks makes a pixel's value the same however the rows are asked for.
void read_rows(openslide_t* slide, int level, int width, std::span<const int> bands, int top,
               int rows, std::uint8_t* to) {
  constexpr int kBlockRows = 256;
  constexpr int kBlockColumns = 2048;
  const double scale = openslide_get_level_downsample(slide, level);
  std::vector<std::uint32_t> block(std::size_t{kBlockRows} * kBlockColumns);
  for (int first = top - top % kBlockRows; first < top + rows; first += kBlockRows) {
    for (int left = 0; left < width; left += kBlockColumns) {
      const int columns = std::min(kBlockColumns, width - left);
      openslide_read_region(slide, block.data(), std::llround(left * scale),
                            std::llround(first * scale), level, columns, kBlockRows);
      check(slide);
      for (int y = std::max(first, top); y < std::min(first + kBlockRows, top + rows); ++y) {
        std::uint8_t* next = to + (std::size_t(y - top) * width + left) * bands.size();
        for (const std::uint32_t argb :
             std::span(block).subspan(std::size_t(y - first) * columns, columns)) {
          for (const int band : bands) *next++ = sample_of(argb, band);
        }
      }
    }
  }
}

}  // namespace
}  // namespace felzen::io

extern "C" void felzen_slide_open(const char* path, int level, felzen::io::Raster* raster) {
  using namespace felzen::io;
  openslide_t* const opened = openslide_open(path);
  if (!opened) throw felzen::Error("is not a slide that OpenSlide knows");
  const std::shared_ptr<openslide_t> slide(opened, openslide_close);
  check(opened);
  check_level(level, openslide_get_level_count(opened));
  std::int64_t width = 0;
  std::int64_t height = 0;
  openslide_get_level_dimensions(opened, level, &width, &height);
  *raster = {.width = std::uint64_t(width),
             .height = std::uint64_t(height),
             .bands = {{}, {}, {}, {.alpha = true}}};
  raster->read = [=](std::span<const int> bands, int top, int rows, void* to) {
    read_rows(slide.get(), level, int(width), bands, top, rows, static_cast<std::uint8_t*>(to));
  };
}
