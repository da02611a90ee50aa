#pragma once

#include <felzen/error.hpp>

#include <cstddef>
#include <functional>
#include <optional>
#include <string_view>

#include "host/io/file_reader.hpp"
#include "host/io/image.hpp"

namespace felzen::io {

inline constexpr std::string_view kJpegMagic = "\xff\xd8\xff";
inline constexpr std::string_view kPngMagic = "\x89PNG\r\n\x1a\n";
inline constexpr std::string_view kNpyMagic = "\x93NUMPY";
inline constexpr std::string_view kJpeg2000StreamMagic = "\xff\x4f\xff\x51";

/// No deflate stream expands by more.
inline constexpr double kDeflateRatio = 1032;

enum class Purpose {
  picture,
  companion,  ///< A mask or markers. A single page serves every page of the picture.
  labels,     ///< Stored numbers: no palette, scaling or inversion.
};

struct Rows {
  int top;
  int count;
};

struct Request {
  std::optional<int> page{};
  Purpose purpose = Purpose::picture;
  std::optional<int> channel_axis{};
  Extent* extent = nullptr;
  int level = 0;
  std::vector<int> bands{};    ///< From 1.
  std::optional<Rows> rows{};  ///< Only those of a TIFF.
  std::function<void(const Extent&)> admit{};

  /// Decoders call this before they allocate pixels, so that a lack of memory can be put in
  /// figures.
  void announce(const ImageView& shape) const {
    if (!extent) return;
    extent->shape = shape;
    if (admit) admit(*extent);
  }
};

struct Decoded {
  Image image;
  int orientation = 1;  ///< As in EXIF, and not yet applied.
};

/// The page to decode out of `count`. Throws unless the request makes that certain.
std::size_t choose_page(const Request& request, std::size_t count, std::string_view noun = "pages");

/// Refuses a header whose pixels need at least `least_bytes`, where fewer are `available`.
void check_file_can_hold(const ImageView& shape, double least_bytes, std::size_t available);

bool is_pnm(std::string_view bytes);

// Each throws `Error` with a cause that names no file.
Decoded decode_bmp(const FileBytes& file, const Request& request);
Decoded decode_exr(const FileBytes& file, const Request& request);
Decoded decode_gif(const FileBytes& file, const Request& request);
Decoded decode_jpeg(const FileBytes& file, const Request& request);
Decoded decode_jpeg2000(const FileBytes& file, const Request& request);
Decoded decode_png(const FileBytes& file, const Request& request);
Decoded decode_pnm(const FileBytes& file, const Request& request);
Decoded decode_webp(const FileBytes& file, const Request& request);
Decoded decode_with_opencv(const FileBytes& file, const Request& request);
// These read only the page that is asked for.
Decoded decode_npy(const FileReader& file, const Request& request);
Decoded decode_tiff(const FileReader& file, const Request& request);

}  // namespace felzen::io
