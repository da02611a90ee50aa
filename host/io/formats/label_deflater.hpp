#pragma once

#include <cstdint>
#include <string>

namespace felzen::io {

/// Makes a zlib stream of rows of labels. A label nearly always repeats its left or upper
/// neighbour, so it tries just those two matches. At 1080p that takes 0.4 to 1.3 ms against
/// libdeflate's 11 ms, for files up to 65% larger.
class LabelDeflater {
 public:
  LabelDeflater(std::size_t row_bytes, std::size_t label_bytes);

  /// The previous call's row must still be in place.
  void add_row(const std::uint8_t* row);
  std::string finish();

 private:
  std::size_t row_bytes_;
  std::size_t label_bytes_;
  const std::uint8_t* above_ = nullptr;
  std::uint32_t checksum_ = 1;
  // The zlib header, and the three bits that open a final block with fixed codes.
  std::string stream_{0x78, 1, 3};
  std::size_t bits_written_ = 19;
};

}  // namespace felzen::io
