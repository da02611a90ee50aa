#pragma once

#include <filesystem>
#include <memory>

#include "host/io/image.hpp"

namespace felzen::io {

/// A TIFF file that is read page after page. Each read costs only its page, however many there are.
/// Throws `FileError`, and any thread may call it.
class TiffStack {
 public:
  explicit TiffStack(const std::filesystem::path& path);

  int pages() const;
  /// As `read_image` gives it.
  Image read(int page) const;

 private:
  struct Contents;
  std::shared_ptr<const Contents> contents_;
};

}  // namespace felzen::io
