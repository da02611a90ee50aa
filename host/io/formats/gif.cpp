#include <gif_lib.h>

#include <algorithm>
#include <cstring>
#include <vector>

#include "host/io/formats/canvas.hpp"
#include "host/io/formats/decoder.hpp"
#include "host/io/pixels.hpp"

namespace felzen::io {
namespace {

class GifReader {
 public:
  explicit GifReader(std::string_view file) : unread_(file) {
    int error = 0;
    gif_ = DGifOpen(this, on_read, &error);
    if (!gif_) fail(error);
  }
  GifReader(const GifReader&) = delete;
  GifReader& operator=(const GifReader&) = delete;
  ~GifReader() { DGifCloseFile(gif_, nullptr); }

  Canvas canvas() const {
    return {static_cast<std::uint32_t>(gif_->SWidth), static_cast<std::uint32_t>(gif_->SHeight)};
  }

  /// Moves to the next frame, if there is one.
  bool next_frame() {
    control_ = {DISPOSAL_UNSPECIFIED, false, 0, NO_TRANSPARENT_COLOR};
    GifRecordType record = UNDEFINED_RECORD_TYPE;
    while (!unread_.empty() && record != TERMINATE_RECORD_TYPE) {
      check(DGifGetRecordType(gif_, &record));
      if (record == EXTENSION_RECORD_TYPE) read_extension();
      if (record == IMAGE_DESC_RECORD_TYPE) {
        check(DGifGetImageDesc(gif_));
        return true;
      }
    }
    return false;
  }

  void skip_pixels() {
    int code_size = 0;
    GifByteType* block = nullptr;
    check(DGifGetCode(gif_, &code_size, &block));
    while (block) check(DGifGetCodeNext(gif_, &block));
  }

  Image read_pixels() {
    // One 12-bit code stands for at most 4096 pixels.
    constexpr double kPixelsPerByte = 4096 / 1.5;
    const GifImageDesc& frame = gif_->Image;
    ImageView shape = checked_shape(frame.Width, frame.Height, 4, SampleType::u8);
    shape.alpha = true;
    check_file_can_hold(shape, shape.pixels() / kPixelsPerByte, unread_.size());
    Image image = allocate_image(shape);
    std::vector<GifPixelType> indices(shape.width);
    const auto read_rows = [&](int first, int step) {
      for (int y = first; y < shape.height; y += step) {
        check(DGifGetLine(gif_, indices.data(), shape.width));
        look_up(indices, image.pixels.get() + y * shape.packed_strides().row);
      }
    };
    read_rows(0, frame.Interlace ? 8 : 1);
    for (int step = 8; frame.Interlace && step > 1; step /= 2) read_rows(step / 2, step);
    return image;
  }

  FramePlacement placement() const {
    FramePlacement placement{static_cast<std::uint32_t>(gif_->Image.Left),
                             static_cast<std::uint32_t>(gif_->Image.Top)};
    if (control_.DisposalMode == DISPOSE_BACKGROUND) placement.disposal = Disposal::clear;
    if (control_.DisposalMode == DISPOSE_PREVIOUS) placement.disposal = Disposal::restore;
    return placement;
  }

 private:
  static int on_read(GifFileType* gif, GifByteType* to, int size) {
    auto& self = *static_cast<GifReader*>(gif->UserData);
    const std::size_t count = self.unread_.copy(reinterpret_cast<char*>(to), size);
    self.unread_.remove_prefix(count);
    return count;
  }

  [[noreturn]] void fail(int error) const {
    if (unread_.empty()) throw Error("the GIF file is truncated");
    const char* detail = GifErrorString(error);
    throw Error(std::string("cannot decode GIF: ") + (detail ? detail : "corrupt data"));
  }

  void check(int status) const {
    if (status == GIF_ERROR) fail(gif_->Error);
  }

  void read_extension() {
    int code = 0;
    GifByteType* block = nullptr;
    check(DGifGetExtension(gif_, &code, &block));
    if (code == GRAPHICS_EXT_FUNC_CODE && block) {
      check(DGifExtensionToGCB(block[0], block + 1, &control_));
    }
    while (block) check(DGifGetExtensionNext(gif_, &block));
  }

  void look_up(const std::vector<GifPixelType>& indices, std::uint8_t* rgba) const {
    const ColorMapObject* palette = gif_->Image.ColorMap ? gif_->Image.ColorMap : gif_->SColorMap;
    for (const int index : indices) {
      if (index == control_.TransparentColor) {
        rgba = std::fill_n(rgba, 4, 0);
        continue;
      }
      if (!palette || index >= palette->ColorCount) {
        throw Error("cannot decode GIF: a colour is not in the palette");
      }
      const auto [red, green, blue] = palette->Colors[index];
      for (const std::uint8_t sample : {red, green, blue, GifByteType{255}}) *rgba++ = sample;
    }
  }

  std::string_view unread_;
  GifFileType* gif_ = nullptr;
  GraphicsControlBlock control_{};
};

}  // namespace

Decoded decode_gif(const FileBytes& file, const Request& request) {
  if (request.purpose == Purpose::labels) throw Error("labels cannot be read from a GIF");
  const auto side = [&](std::size_t at) {
    return int(load_integer(file.text(), at, 2, std::endian::little));
  };
  request.announce({nullptr, side(6), side(8), 4});
  std::size_t count = 0;
  for (GifReader counter(file.text()); counter.next_frame(); ++count) counter.skip_pixels();
  const std::size_t page = choose_page(request, count, "frames");

  GifReader reader(file.text());
  Canvas canvas = reader.canvas();
  for (std::size_t i = 0; reader.next_frame() && i < page; ++i) {
    canvas.play(reader.read_pixels(), reader.placement());
  }
  Image image = canvas.show(reader.read_pixels(), reader.placement());
  view_as_grey_if_colourless(image.view);
  return {image};
}

}  // namespace felzen::io
