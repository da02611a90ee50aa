#include "cuda/image/staging.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace felzen {
namespace {

/// A strided block of host memory that a `Source` points at: its samples, or its mask.
struct Block {
  const u8*& data;
  Strides& strides;
  int width;
  int height;
  int channels;
  std::ptrdiff_t sample;

  std::size_t payload() const { return std::size_t(sample) * channels * width * height; }
  /// From the first to the last item of each axis.
  std::array<std::ptrdiff_t, 3> reaches() const {
    return {strides.row * (height - 1), strides.pixel * (width - 1),
            strides.channel * (channels - 1)};
  }
  /// The bytes from the lowest address in use to `data`.
  std::ptrdiff_t before() const {
    std::ptrdiff_t bytes = 0;
    for (const std::ptrdiff_t reach : reaches()) bytes -= std::min<std::ptrdiff_t>(reach, 0);
    return bytes;
  }
  std::size_t extent() const {
    std::ptrdiff_t bytes = sample;
    for (const std::ptrdiff_t reach : reaches()) bytes += std::abs(reach);
    return bytes;
  }

  void pack(u8* to) {
    const Strides packed{sample * channels * width, sample * channels, sample};
    const bool packed_rows =
        strides.pixel == packed.pixel && (channels == 1 || strides.channel == sample);
    for (int y = 0; y < height; ++y) {
      const u8* const row = data + y * strides.row;
      if (packed_rows) to = std::copy_n(row, packed.row, to);
      for (int x = 0; !packed_rows && x < width; ++x)
        for (int c = 0; c < channels; ++c)
          to = std::copy_n(row + x * strides.pixel + c * strides.channel, sample, to);
    }
    strides = packed;
  }
};

std::size_t aligned(std::size_t bytes) { return divide_up<std::size_t>(bytes, 16) * 16; }

}  // namespace

std::vector<Source>& ImageStaging::stage(std::span<const ImageView> images) {
  sources_.clear();
  for (const ImageView& image : images) {
    validate(image);
    executor_.check_address(image.data, image.memory, "image");
    if (image.mask.data) executor_.check_address(image.mask.data, image.memory, "mask");
    sources_.push_back({.data = static_cast<const u8*>(image.data),
                        .mask = image.mask.data,
                        .strides = image.actual_strides(),
                        .mask_strides = image.mask_strides(),
                        .low = 0,
                        .scale = 1,
                        .width = image.width,
                        .height = image.height,
                        .colours = image.colour_channels(),
                        .type = image.type,
                        .bgr = image.order == ChannelOrder::bgr,
                        .alpha = image.alpha,
                        .automatic_range = image.range.kind == ValueRange::Kind::automatic});
  }
  if (executor_.on_gpu()) upload(images);
  return sources_;
}

// A dense block is copied as it lies, strides and all. Sparse ones, and the small ones of a batch,
// are packed on the host and share one copy.
void ImageStaging::upload(std::span<const ImageView> images) {
  const auto each_block = [&](const auto& visit) {
    for (std::size_t i = 0; i < images.size(); ++i) {
      const ImageView& image = images[i];
      Source& source = sources_[i];
      if (image.memory != Memory::host) continue;
      visit(Block{source.data, source.strides, image.width, image.height, image.channels,
                  sample_bytes(image.type)});
      if (source.mask)
        visit(Block{source.mask, source.mask_strides, image.width, image.height, 1, 1});
    }
  };
  const auto needs_packing = [&](const Block& block) {
    constexpr std::size_t kSmall = std::size_t{1} << 20;
    return block.extent() > block.payload() + block.payload() / 2 ||
           (images.size() > 1 && block.payload() < kSmall);
  };

  std::size_t packed_bytes = 0;
  std::size_t direct_bytes = 0;
  each_block([&](const Block& block) {
    if (needs_packing(block))
      packed_bytes += aligned(block.payload());
    else
      direct_bytes += aligned(block.extent());
  });
  u8* const resident = resident_.reserve(packed_bytes + direct_bytes);
  // Earlier work may still be reading the packing buffer, or writing the images.
  if (packed_bytes) executor_.wait();
  u8* const packed = packed_.reserve(packed_bytes);

  std::size_t next_packed = 0;
  u8* next_direct = resident + packed_bytes;
  each_block([&](Block block) {
    if (needs_packing(block)) {
      block.pack(packed + next_packed);
      block.data = resident + next_packed;
      next_packed += aligned(block.payload());
    } else {
      executor_.copy(next_direct, block.data - block.before(), block.extent());
      block.data = next_direct + block.before();
      next_direct += aligned(block.extent());
    }
  });
  executor_.copy(resident, packed, packed_bytes);
}

std::span<i32* const> LabelStaging::stage(std::span<const LabelView> labels) {
  std::size_t elsewhere = 0;
  for (const LabelView& view : labels) {
    executor_.check_address(view.data, view.memory, "labels");
    if (view.memory != executor_.memory()) elsewhere += view.pixels();
  }
  i32* next = resident_.reserve(elsewhere);
  targets_.clear();
  for (const LabelView& view : labels)
    targets_.push_back(
        view.memory == executor_.memory() ? view.data : std::exchange(next, next + view.pixels()));
  return targets_;
}

void LabelStaging::deliver(std::span<const LabelView> labels) {
  for (std::size_t first = 0, next = 1; first < labels.size(); first = next++) {
    const LabelView& view = labels[first];
    if (view.memory == executor_.memory()) continue;
    // Arrays that lie end to end, as a tensor's do, share one copy.
    std::size_t count = view.pixels();
    while (next < labels.size() && labels[next].memory == view.memory &&
           labels[next].data == view.data + count)
      count += labels[next++].pixels();
    executor_.copy(view.data, targets_[first], count);
  }
}

}  // namespace felzen
