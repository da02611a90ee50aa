#pragma once

#include <cstddef>
#include <string_view>

namespace felzen::io {

/// Tells padding from damage. libjpeg calls both "extraneous bytes": damage to a scan's codes
/// usually completes the picture too early, and leaves the rest of the true data over.
class JpegPadding {
 public:
  /// `data` runs from the start of the file to where a scan, or a restart interval, ends.
  void note_end_of_data(std::string_view data);
  /// Whether all bytes left over so far, these included, were padding. libjpeg may report those of
  /// several restart intervals at once.
  bool explains(std::size_t left_over) { return (left_over_ += left_over) <= padding_; }

 private:
  std::size_t last_end_ = 0;
  std::size_t padding_ = 0;
  std::size_t left_over_ = 0;
};

}  // namespace felzen::io
