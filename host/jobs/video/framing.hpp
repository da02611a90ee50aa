#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "host/io/image.hpp"

namespace felzen::jobs {

/// What `--resize` and `--mask` do to each frame.
class Framing {
 public:
  /// `size` is "WxH", "Wx", "xH" or empty.
  Framing(const std::string& size, const std::optional<std::filesystem::path>& mask);

  /// For several frames at once, on any threads.
  io::Image apply(io::Image frame) const;

 private:
  void mask(io::Image& frame, const io::Image& stencil) const;

  int width_ = 0;  ///< 0 follows the other side.
  int height_ = 0;
  std::filesystem::path mask_name_;
  std::optional<io::Image> stencil_;  ///< Its own mask is the one to apply.
};

}  // namespace felzen::jobs
