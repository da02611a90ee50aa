// The signals are those of ITU-R BT.2100, and the level of white is that of BT.2408.
#include "host/media/tone_map.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace felzen::media {
namespace {

constexpr double kWhiteNits = 203;
constexpr double kHlgPeakNits = 1000;
/// Light below this share of white stays as it is. All above it is bent towards 1.
constexpr float kKnee = 0.4f;

/// A function on 0..1, sampled.
template <class Value>
struct Table {
  static constexpr int kLast = 4095;
  std::array<Value, kLast + 1> values;

  template <class Function>
  explicit Table(Function function) {
    for (int i = 0; i <= kLast; ++i) values[i] = Value(function(double(i) / kLast));
  }
};

std::int16_t table_index(float x) {
  constexpr int kLast = Table<float>::kLast;
  // NOLINTNEXTLINE(bugprone-incorrect-roundings): negative values end at 0 either way.
  return std::clamp<std::int16_t>(std::int16_t(x * kLast + 0.5f), 0, kLast);
}

double pq_light(double signal) {
  const double power = std::pow(signal, 32.0 / 2523);
  const double ratio = std::max(power - 107.0 / 128, 0.0) / (2413.0 / 128 - 2392.0 / 128 * power);
  return 10000 / kWhiteNits * std::pow(ratio, 8192.0 / 1305);
}

double hlg_scene_light(double signal) {
  if (signal <= 0.5) return signal * signal / 3;
  return (std::exp((signal - 0.55991073) / 0.17883277) + 0.28466892) / 12;
}

// From the scene's light to the display's, with the system gamma of 1.2.
double hlg_gain(double luminance) { return kHlgPeakNits / kWhiteNits * std::pow(luminance, 0.2); }

double srgb_level(double light) {
  return std::round(
      255 * (light <= 0.0031308 ? 12.92 * light : 1.055 * std::pow(light, 1 / 2.4) - 0.055));
}

struct Tables {
  Table<float> pq{pq_light};
  Table<float> hlg{hlg_scene_light};
  Table<float> gain{hlg_gain};
  Table<std::uint8_t> srgb{srgb_level};
};

using Matrix = std::array<std::array<float, 3>, 3>;

Matrix to_srgb_primaries(AVColorPrimaries primaries) {
  if (primaries == AVCOL_PRI_BT709) return {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
  if (primaries == AVCOL_PRI_SMPTE432)
    return {{{1.2249f, -0.2249f, 0}, {-0.0421f, 1.0421f, 0}, {-0.0196f, -0.0786f, 1.0982f}}};
  return {{{1.6605f, -0.5876f, -0.0729f},
           {-0.1246f, 1.1329f, -0.0083f},
           {-0.0182f, -0.1006f, 1.1188f}}};
}

/// Takes rows in short runs, a step at a time, so that the steps between look-ups vectorise.
class ToneMapper {
 public:
  /// `samples` holds three planes of 16-bit words, and `tags` describes their light.
  ToneMapper(const AVFrame& samples, const AVFrame& tags)
      : frame_(samples),
        layout_(*av_pix_fmt_desc_get(AVPixelFormat(samples.format))),
        hlg_(tags.color_trc == AVCOL_TRC_ARIB_STD_B67),
        primaries_(to_srgb_primaries(tags.color_primaries)) {
    const auto step = float(1 << (layout_.comp[0].depth - 8));
    const bool full = samples.color_range == AVCOL_RANGE_JPEG;
    black_ = full ? 0 : 16 * step;
    neutral_ = 128 * step;
    luma_scale_ = 1 / (full ? 256 * step - 1 : 219 * step);
    const float chroma_scale = 1 / (full ? 256 * step - 1 : 224 * step);
    const bool bt709 = samples.colorspace == AVCOL_SPC_BT709;
    const float red = bt709 ? 0.2126f : 0.2627f;
    const float blue = bt709 ? 0.0722f : 0.0593f;
    cr_to_red_ = 2 * (1 - red) * chroma_scale;
    cb_to_blue_ = 2 * (1 - blue) * chroma_scale;
    cr_to_green_ = -cr_to_red_ * red / (1 - red - blue);
    cb_to_green_ = -cb_to_blue_ * blue / (1 - red - blue);
  }

  void map(std::uint8_t* rgb) {
    static const Tables tables;
    for (int y = 0; y < frame_.height; ++y) {
      for (int x = 0; x < frame_.width; x += kRun) {
        const int count = std::min(kRun, frame_.width - x);
        read_signal(x, y, count);
        for (int c = 0; c < 3; ++c) look_up(hlg_ ? tables.hlg : tables.pq, index_[c], light_[c]);
        if (hlg_) apply_system_gamma(tables.gain);
        compress();
        for (int i = 0; i < count; ++i)
          for (const auto& channel : index_) *rgb++ = tables.srgb.values[channel[i]];
      }
    }
  }

 private:
  static constexpr int kRun = 128;
  template <class T>
  using Run = std::array<T, kRun>;

  static void look_up(const Table<float>& table, const Run<std::int16_t>& index, Run<float>& to) {
    for (int i = 0; i < kRun; ++i) to[i] = table.values[index[i]];
  }

  void read_signal(int x, int y, int count) {
    for (int c = 0; c < 3; ++c) {
      const int shift = c ? layout_.log2_chroma_w : 0;
      const std::ptrdiff_t row = c ? y >> layout_.log2_chroma_h : y;
      const auto* from =
          reinterpret_cast<const std::uint16_t*>(frame_.data[c] + row * frame_.linesize[c]) +
          (x >> shift);
      if (shift) {
        for (int i = 0; i < (count + 1) / 2; ++i) light_[c][2 * i] = light_[c][2 * i + 1] = from[i];
      } else {
        std::copy_n(from, count, light_[c].begin());
      }
      std::fill(light_[c].begin() + count, light_[c].end(), 0.f);
    }
    for (int i = 0; i < kRun; ++i) {
      const float luma = (light_[0][i] - black_) * luma_scale_;
      const float cb = light_[1][i] - neutral_;
      const float cr = light_[2][i] - neutral_;
      index_[0][i] = table_index(luma + cr_to_red_ * cr);
      index_[1][i] = table_index(luma + cr_to_green_ * cr + cb_to_green_ * cb);
      index_[2][i] = table_index(luma + cb_to_blue_ * cb);
    }
  }

  void apply_system_gamma(const Table<float>& gains) {
    for (int i = 0; i < kRun; ++i)
      index_[0][i] =
          table_index(0.2627f * light_[0][i] + 0.678f * light_[1][i] + 0.0593f * light_[2][i]);
    Run<float> gain;
    look_up(gains, index_[0], gain);
    for (Run<float>& channel : light_)
      for (int i = 0; i < kRun; ++i) channel[i] *= gain[i];
  }

  // One factor for all three channels keeps the hue.
  void compress() {
    constexpr float kRoom = 1 - kKnee;
    for (int i = 0; i < kRun; ++i) {
      float light[3];
      for (int c = 0; c < 3; ++c)
        light[c] = primaries_[c][0] * light_[0][i] + primaries_[c][1] * light_[1][i] +
                   primaries_[c][2] * light_[2][i];
      const float red_or_green = std::max(light[0], light[1]);
      const float above = std::max(red_or_green, light[2]) - kKnee;
      const float excess = (above + std::abs(above)) / 2;
      const float factor = (kKnee * kRoom + excess) / ((kRoom + excess) * (kKnee + excess));
      for (int c = 0; c < 3; ++c) index_[c][i] = table_index(light[c] * factor);
    }
  }

  const AVFrame& frame_;
  const AVPixFmtDescriptor& layout_;
  bool hlg_;
  Matrix primaries_;
  float black_, neutral_, luma_scale_;
  float cr_to_red_, cr_to_green_, cb_to_green_, cb_to_blue_;
  Run<std::int16_t> index_[3];
  Run<float> light_[3];
};

bool is_deep_planar_yuv(AVPixelFormat format) {
  const AVPixFmtDescriptor& layout = *av_pix_fmt_desc_get(format);
  return layout.flags == AV_PIX_FMT_FLAG_PLANAR && layout.comp[2].plane == 2 &&
         layout.comp[0].step == 2 && layout.comp[0].shift == 0 && layout.log2_chroma_w <= 1;
}

}  // namespace

bool is_hdr(const AVFrame& frame) {
  return frame.color_trc == AVCOL_TRC_SMPTE2084 || frame.color_trc == AVCOL_TRC_ARIB_STD_B67;
}

void tone_map(const AVFrame& frame, Converter& converter, std::uint8_t* rgb) {
  const Raster raster = raster_of(frame);
  if (is_deep_planar_yuv(raster.format)) {
    ToneMapper(frame, frame).map(rgb);
    return;
  }
  // Between two YUV formats, swscale is exact only if the matrix and the range stay.
  const bool from_rgb = av_pix_fmt_desc_get(raster.format)->flags & AV_PIX_FMT_FLAG_RGB;
  const Raster planar{raster.width, raster.height, AV_PIX_FMT_YUV444P16,
                      from_rgb ? AVCOL_SPC_BT2020_NCL : raster.colour_space,
                      !from_rgb && raster.full_range};
  ToneMapper(*converter.convert(frame, planar), frame).map(rgb);
}

}  // namespace felzen::media
