// Plain libpng knows no animation, so each frame is wrapped as a still PNG of its own.

#include <algorithm>

#include "host/io/formats/canvas.hpp"
#include "host/io/formats/png.hpp"

namespace felzen::io {
namespace {

struct Frame {
  std::string_view control;
  std::vector<std::string_view> data{};
};

struct Animation {
  std::string_view header;
  std::string colour_chunks;
  std::size_t frame_count = 0;
  std::vector<Frame> frames;
};

Animation gather(std::span<const PngChunk> chunks) {
  Animation animation;
  for (const PngChunk& chunk : chunks) {
    const auto data = [&](std::size_t least_size) {
      if (!chunk.is_intact() || chunk.data.size() < least_size) {
        throw Error("cannot decode PNG: a chunk is corrupt");
      }
      return chunk.data;
    };
    if (chunk.type == "IHDR") animation.header = data(13);
    if (chunk.type == "acTL") animation.frame_count = load_integer(data(8), 0, 4);
    if (chunk.type == "fcTL") animation.frames.push_back({data(26)});
    if (chunk.type == "PLTE" || chunk.type == "tRNS") {
      append_png_chunk(animation.colour_chunks, chunk.type, data(0));
    }
    // Pixels before the first frame are a stand-in for viewers that cannot animate.
    if (animation.frames.empty()) continue;
    if (chunk.type == "IDAT") animation.frames.back().data.push_back(data(0));
    if (chunk.type == "fdAT") animation.frames.back().data.push_back(data(4).substr(4));
  }
  if (animation.frames.size() < animation.frame_count) throw Error("the PNG file is truncated");
  return animation;
}

Image decode_frame(const Animation& animation, const Frame& frame) {
  std::string file(kPngMagic);
  append_png_chunk(file, "IHDR",
                   std::string(frame.control.substr(4, 8)).append(animation.header.substr(8)));
  file += animation.colour_chunks;
  for (const std::string_view data : frame.data) append_png_chunk(file, "IDAT", data);
  return decode_still_png(file, PngSamples::expanded_with_alpha);
}

FramePlacement placement_of(const Frame& frame) {
  constexpr Disposal kDisposals[] = {Disposal::keep, Disposal::clear, Disposal::restore};
  return {.left = load_integer(frame.control, 12, 4),
          .top = load_integer(frame.control, 16, 4),
          .blend = frame.control[25] != 0,
          .disposal = kDisposals[std::min(load_integer(frame.control, 24, 1), 2U)]};
}

}  // namespace

Image decode_animated_png(std::span<const PngChunk> chunks, const Request& request) {
  const Animation animation = gather(chunks);
  const std::size_t page = choose_page(request, animation.frame_count, "frames");
  Canvas canvas(load_integer(animation.header, 0, 4), load_integer(animation.header, 4, 4));
  for (const Frame& frame : std::span(animation.frames).first(page)) {
    canvas.play(decode_frame(animation, frame), placement_of(frame));
  }
  const Frame& wanted = animation.frames[page];
  return canvas.show(decode_frame(animation, wanted), placement_of(wanted));
}

}  // namespace felzen::io
