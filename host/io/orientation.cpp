#include "host/io/orientation.hpp"

#include <felzen/error.hpp>

#include <algorithm>
#include <cstring>

#include "host/io/bytes.hpp"
#include "host/io/pixels.hpp"
#include "host/io/turn.hpp"

namespace felzen::io {
namespace {

template <class Sample>
void pack(const ImageView& view, Sample* packed) {
  // Narrow bands keep a transposed source's rows in cache.
  constexpr int kBand = 64;
  const Strides strides = view.actual_strides();
  const int channels = view.channels;
  for (int left = 0; left < view.width; left += kBand) {
    const int count = std::min(kBand, view.width - left);
    for (std::ptrdiff_t y = 0; y < view.height; ++y) {
      const auto* from =
          static_cast<const std::uint8_t*>(view.data) + y * strides.row + left * strides.pixel;
      Sample* to = packed + (y * view.width + left) * channels;
      for (int c = 0; c < channels; ++c) {
        for (int x = 0; x < count; ++x) {
          std::memcpy(to + x * channels + c, from + x * strides.pixel + c * strides.channel,
                      sizeof(Sample));
        }
      }
    }
  }
}

Image packed_copy(const ImageView& view) {
  Image copy = allocate_image(view);
  visit_sample_type(view.type,
                    [&]<class Sample>(Sample) { pack(view, samples_of<Sample>(copy).data()); });
  return copy;
}

}  // namespace

int exif_orientation(std::string_view exif) {
  constexpr std::uint32_t kOrientationTag = 0x112;
  constexpr std::uint32_t kLongType = 4;
  if (exif.starts_with(kExifPrefix)) exif.remove_prefix(kExifPrefix.size());
  if (!exif.starts_with("II") && !exif.starts_with("MM")) return 1;
  const std::endian order = exif[0] == 'I' ? std::endian::little : std::endian::big;
  const auto load = [&](std::size_t at, int size) { return load_integer(exif, at, size, order); };
  try {
    const std::size_t directory = load(4, 4);
    for (std::size_t i = 0; i < load(directory, 2); ++i) {
      const std::size_t entry = directory + 2 + 12 * i;
      if (load(entry, 2) == kOrientationTag) {
        return load(entry + 8, load(entry + 2, 2) == kLongType ? 4 : 2);
      }
    }
  } catch (const Error&) {
    return 1;
  }
  return 1;
}

Image turn_upright(Image image, int orientation) {
  if (orientation < 2 || orientation > 8) return image;
  const ImageView& view = image.view;
  const Turn turn = Turn::of_exif(orientation);
  Image upright = packed_copy(turn.applied_to(view));
  if (image.mask) {
    const ImageView mask{image.mask.get(), view.width, view.height, 1};
    upright.mask = packed_copy(turn.applied_to(mask)).pixels;
    upright.view.mask = {upright.mask.get()};
  }
  return upright;
}

}  // namespace felzen::io
