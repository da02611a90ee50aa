#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace felzen::io {

/// Pictures of one size in a grid, each under its caption, as packed RGB.
class ContactSheet {
 public:
  static constexpr int kMostPictures = 100;

  ContactSheet(int pictures, int width, int height);

  void add(const std::uint8_t* packed_rgb, const std::string& caption);
  const std::uint8_t* pixels() const { return pixels_.data(); }
  int width() const { return columns_ * cell_width_; }
  int height() const { return rows_ * cell_height_; }

 private:
  int source_width_;
  int source_height_;
  int columns_;
  int rows_;
  int picture_width_;
  int picture_height_;
  int cell_width_;
  int caption_height_;
  int cell_height_;
  int added_ = 0;
  std::vector<std::uint8_t> pixels_;
};

}  // namespace felzen::io
