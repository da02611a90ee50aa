#include "host/io/write_picture.hpp"

#include "host/io/atomic_file.hpp"
#include "host/io/bytes.hpp"
#include "host/io/file_error.hpp"
#include "host/io/formats/encoder.hpp"

namespace felzen::io {

void check_picture_format(const std::filesystem::path& path) {
  const std::string extension = lower_case_extension(path);
  if (extension != ".png" && extension != ".jpg" && extension != ".jpeg") {
    throw FileError(path, "the name of a picture must end in .png, .jpg or .jpeg");
  }
}

std::string encode_picture(const std::filesystem::path& path, const std::uint8_t* packed_rgb,
                           int width, int height) {
  check_picture_format(path);
  if (width < 1 || height < 1) throw InvalidInput("a picture to write must not be empty");
  const auto encode = lower_case_extension(path) == ".png" ? encode_rgb_png : encode_rgb_jpeg;
  return naming_file(path, [&] { return encode(packed_rgb, width, height); });
}

void write_picture(const std::filesystem::path& path, const std::uint8_t* packed_rgb, int width,
                   int height) {
  write_file(path, encode_picture(path, packed_rgb, width, height));
}

}  // namespace felzen::io
