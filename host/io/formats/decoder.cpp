#include "host/io/formats/decoder.hpp"

#include <fmt/format.h>

namespace felzen::io {

std::size_t choose_page(const Request& request, std::size_t count, std::string_view noun) {
  if (count == 0) throw Error("the file holds no image");
  if (count == 1 && (!request.page || request.purpose == Purpose::companion)) return 0;
  if (request.purpose == Purpose::labels) {
    throw Error(fmt::format("holds {} {}, but labels are a single image", count, noun));
  }
  if (!request.page) {
    throw Error(
        fmt::format("holds {} {}; choose one with --page N, from 0 to {}", count, noun, count - 1));
  }
  const int page = *request.page;
  if (page < 0 || static_cast<std::size_t>(page) >= count) {
    throw Error(
        fmt::format("has no page {}; --page counts from 0, and the last is {}", page, count - 1));
  }
  return page;
}

void check_file_can_hold(const ImageView& shape, double least_bytes, std::size_t available) {
  if (least_bytes > static_cast<double>(available)) {
    throw Error(fmt::format("the file is truncated: it is too short for its {} x {} pixels",
                            shape.width, shape.height));
  }
}

}  // namespace felzen::io
