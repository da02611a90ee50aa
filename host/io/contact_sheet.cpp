#include "host/io/contact_sheet.hpp"

#include <algorithm>
#include <cmath>

#include "host/io/formats/opencv_module.hpp"
#include "host/io/module.hpp"

namespace felzen::io {
namespace {

constexpr double kLongestSide = 3840;
constexpr int kLeastCellWidth = 320;
constexpr int kGap = 6;

}  // namespace

ContactSheet::ContactSheet(int pictures, int width, int height)
    : source_width_(width),
      source_height_(height),
      columns_(pictures <= 3 ? pictures : int(std::ceil(std::sqrt(pictures)))),
      rows_((pictures + columns_ - 1) / columns_) {
  const double shrink =
      std::min({1., kLongestSide / columns_ / width, kLongestSide / rows_ / height});
  picture_width_ = std::max(int(width * shrink), 1);
  picture_height_ = std::max(int(height * shrink), 1);
  cell_width_ = std::max(picture_width_, kLeastCellWidth) + kGap;
  caption_height_ = std::max(cell_width_ / 16, 24);
  cell_height_ = caption_height_ + picture_height_ + kGap;
  pixels_.assign(std::size_t{3} * this->width() * this->height(), 255);
}

void ContactSheet::add(const std::uint8_t* packed_rgb, const std::string& caption) {
  static auto* const resize = reinterpret_cast<decltype(&felzen_opencv_resize)>(
      module_symbol("libfelzen_opencv.so", "felzen_opencv_resize"));
  static auto* const write = reinterpret_cast<decltype(&felzen_opencv_write_text)>(
      module_symbol("libfelzen_opencv.so", "felzen_opencv_write_text"));
  const Strides strides{std::ptrdiff_t{3} * width(), 3, 1};
  const std::uint8_t* const corner = pixels() + added_ / columns_ * cell_height_ * strides.row +
                                     (added_ % columns_ * cell_width_ + kGap / 2) * strides.pixel;
  ++added_;
  write(
      caption.c_str(),
      {.data = corner, .width = cell_width_ - kGap, .height = caption_height_, .strides = strides});
  resize({packed_rgb, source_width_, source_height_},
         {.data = corner + caption_height_ * strides.row,
          .width = picture_width_,
          .height = picture_height_,
          .strides = strides});
}

}  // namespace felzen::io
