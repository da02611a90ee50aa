#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

namespace felzen {

enum class Memory { host, device };

enum class SampleType { u8, i8, u16, i16, u32, i32, i64, f32, f64 };

/// Calls `visitor` with a zero of the C++ type that `type` names.
template <class Visitor>
constexpr decltype(auto) visit_sample_type(SampleType type, Visitor&& visitor) {
  switch (type) {
    case SampleType::u8:
      return visitor(std::uint8_t{});
    case SampleType::i8:
      return visitor(std::int8_t{});
    case SampleType::u16:
      return visitor(std::uint16_t{});
    case SampleType::i16:
      return visitor(std::int16_t{});
    case SampleType::u32:
      return visitor(std::uint32_t{});
    case SampleType::i32:
      return visitor(std::int32_t{});
    case SampleType::i64:
      return visitor(std::int64_t{});
    case SampleType::f32:
      return visitor(float{});
    default:
      return visitor(double{});
  }
}

constexpr std::ptrdiff_t sample_bytes(SampleType type) {
  return visit_sample_type(type, [](auto sample) { return std::ptrdiff_t{sizeof sample}; });
}

/// `bgr` swaps the first and third channel, so that both orders give the same labels.
enum class ChannelOrder { rgb, bgr };

/// Distances in bytes. They may be negative or zero.
struct Strides {
  std::ptrdiff_t row = 0;
  std::ptrdiff_t pixel = 0;
  std::ptrdiff_t channel = 0;
};

/// The sample values that count as 0 and 255, the units of `k`. Nothing is clipped.
struct ValueRange {
  enum class Kind {
    /// 0..255 for u8, 0..65535 for u16 and 0..1 for floats. Samples without an evident scale are
    /// refused: u16 whose 99.9th percentile is 16383 or less, floats beyond -0.5..1.5, and signed
    /// and wider integers.
    by_type,
    /// The image's own least and greatest unmasked sample, leaving out stray ones.
    automatic,
    given,
    /// `low` and `high` are percentiles of the unmasked samples, interpolated as NumPy's are.
    percentiles,
  };
  Kind kind = Kind::by_type;
  double low = 0;
  double high = 0;

  static constexpr ValueRange automatic() { return {Kind::automatic}; }
  static constexpr ValueRange between(double low, double high) { return {Kind::given, low, high}; }
  /// From 0 to 100. Where the two are the same sample value, the least and greatest stand in.
  static constexpr ValueRange percentiles(double low, double high) {
    return {Kind::percentiles, low, high};
  }
  /// Reads "auto", "0:4095" or "1%:99%". Empty for other text, and unless the ends ascend.
  static std::optional<ValueRange> parse(std::string_view text);

  /// Whether each image gets a range of its own.
  constexpr bool follows_samples() const {
    return kind == Kind::automatic || kind == Kind::percentiles;
  }
  bool operator==(const ValueRange&) const = default;
};

/// One byte per pixel, in the same kind of memory as its image. Zero masks a pixel out.
struct MaskView {
  const std::uint8_t* data = nullptr;
  std::optional<Strides> strides{};  ///< Packed rows when absent. `channel` is unused.
};

enum class Marker : std::uint8_t { none, background, object };

/// Scribbles, in the same kind of memory as their image. They make a segmenter merge its segments
/// into two: the background, which takes the first label, and the object.
struct MarkerView {
  const Marker* data = nullptr;
  std::optional<Strides> strides{};  ///< Packed rows when absent. `channel` is unused.
};

/// Pixels that the caller owns.
struct ImageView {
  const void* data = nullptr;  ///< First channel of the top left pixel.
  int width = 0;
  int height = 0;
  int channels = 3;  ///< Alpha included.
  SampleType type = SampleType::u8;
  Memory memory = Memory::host;
  ChannelOrder order = ChannelOrder::rgb;
  std::optional<Strides> strides{};  ///< Packed and interleaved when absent.
  bool alpha = false;  ///< The last channel is no colour, and masks a pixel out where it is zero.
  ValueRange range{};
  MaskView mask{};
  MarkerView markers{};

  constexpr std::int64_t pixels() const { return std::int64_t{width} * height; }
  constexpr int colour_channels() const { return channels - int{alpha}; }
  constexpr Strides packed_strides() const {
    const std::ptrdiff_t sample = sample_bytes(type);
    return {sample * channels * width, sample * channels, sample};
  }
  constexpr Strides actual_strides() const { return strides.value_or(packed_strides()); }
  constexpr Strides mask_strides() const { return mask.strides.value_or(Strides{width, 1, 0}); }
};

/// Whether an array that ends in these three axes can only be meant as H x W x C: its last axis
/// is as short as a colour's, or so short that the array would otherwise hold slivers.
constexpr bool evidently_channels_last(std::uint64_t height, std::uint64_t width,
                                       std::uint64_t last) {
  return last <= 4 || (last <= 16 && 4 * last <= height && 4 * last <= width);
}

inline constexpr std::int32_t kMaskedLabel = -1;

/// Packed labels that the caller owns, one per pixel in raster order, and that felzen only reads.
struct ConstLabelView {
  const std::int32_t* data = nullptr;
  int width = 0;
  int height = 1;
  Memory memory = Memory::host;

  constexpr std::int64_t pixels() const { return std::int64_t{width} * height; }
};

/// The same for felzen to write.
struct LabelView {
  std::int32_t* data = nullptr;
  int width = 0;
  int height = 1;
  Memory memory = Memory::host;

  constexpr std::int64_t pixels() const { return std::int64_t{width} * height; }
  constexpr operator ConstLabelView() const { return {data, width, height, memory}; }
};

/// Throws `InvalidInput` for a view that describes no image, or one past the limits.
void validate(const ImageView& image);
void validate(const ConstLabelView& labels);
/// Both, and that their sizes agree.
void validate(const ImageView& image, const ConstLabelView& labels);

}  // namespace felzen
