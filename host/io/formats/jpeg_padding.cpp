#include "host/io/formats/jpeg_padding.hpp"

#include <utility>

namespace felzen::io {

void JpegPadding::note_end_of_data(std::string_view data) {
  // True data often ends in a few equal bytes, but seldom in a zero, as ones fill its last byte.
  constexpr std::size_t kLeastRunOfOtherBytes = 4;
  // Any number of 0xff may precede a marker, and libjpeg does not count them.
  data = data.substr(0, data.find_last_not_of('\xff') + 1);
  if (data.empty() || std::exchange(last_end_, data.size()) == data.size()) return;
  const std::size_t before_run = data.find_last_not_of(data.back());
  const std::size_t run = data.size() - 1 - before_run;
  if (data.back() == 0) {
    padding_ += run - (data[before_run] == '\xff');  // That zero is part of the data's 0xff.
  } else if (run >= kLeastRunOfOtherBytes) {
    padding_ += run;
  }
}

}  // namespace felzen::io
