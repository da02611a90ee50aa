#include "cuda/image/frame_input.hpp"

#include <cmath>
#include <cstring>

#include <felzen/error.hpp>

#include "cuda/runtime/for_each.cuh"

namespace felzen {
namespace {

template <class T>
struct Repack {
  const u8* data;
  Strides strides;
  int width;
  int channels;
  T* out;

  FELZEN_HD void operator()(int y, int begin, int end) const {
    const Repack local = *this;
    T* next = out + (std::size_t(y) * width + begin) * channels;
    for (int x = begin; x < end; ++x)
      for (int c = 0; c < local.channels; ++c)
        *next++ = *reinterpret_cast<const T*>(local.data + y * local.strides.row +
                                              x * local.strides.pixel + c * local.strides.channel);
  }
};

// Each pixel takes the chroma of its 2x2 block. The factors have 16 fractional bits.
struct Nv12ToRgb {
  Source luma;
  Source chroma;
  int black;
  int gain;
  int red_by_cr;
  int green_by_cb;
  int green_by_cr;
  int blue_by_cb;
  u8* rgb;

  FELZEN_HD static u8 to_byte(int value) { return u8(lesser(greater(value >> 16, 0), 255)); }

  FELZEN_HD void operator()(int y, int begin, int end) const {
    u8* out = rgb + (std::size_t(y) * luma.width + begin) * 3;
    for (int x = begin; x < end; ++x) {
      const int grey = (*luma.address<u8>(x, y, 0) - black) * gain + (1 << 15);
      const int cb = *chroma.address<u8>(x / 2, y / 2, 0) - 128;
      const int cr = *chroma.address<u8>(x / 2, y / 2, 1) - 128;
      *out++ = to_byte(grey + red_by_cr * cr);
      *out++ = to_byte(grey - green_by_cb * cb - green_by_cr * cr);
      *out++ = to_byte(grey + blue_by_cb * cb);
    }
  }
};

Nv12ToRgb conversion(const Nv12View& frame, const Source& luma, const Source& chroma, u8* rgb) {
  constexpr double kRedAndBlueInLuma[][2] = {{0.299, 0.114}, {0.2126, 0.0722}, {0.2627, 0.0593}};
  const auto [red, blue] = kRedAndBlueInLuma[int(frame.matrix)];
  const double green = 1 - red - blue;
  const double chroma_gain = frame.full_range ? 2 : 2 * 255.0 / 224;
  const auto fixed = [](double factor) { return int(std::lround(factor * 65536)); };
  return {luma,
          chroma,
          frame.full_range ? 0 : 16,
          fixed(frame.full_range ? 1 : 255.0 / 219),
          fixed(chroma_gain * (1 - red)),
          fixed(chroma_gain * (1 - blue) * blue / green),
          fixed(chroma_gain * (1 - red) * red / green),
          fixed(chroma_gain * (1 - blue)),
          rgb};
}

}  // namespace

bool FrameInput::copy(const ImageView& frame, OwnedFrame& owned) {
  validate(frame);
  const Strides packed = frame.packed_strides();
  const Strides given = frame.actual_strides();
  const std::size_t bytes = packed.row * frame.height;
  u8* const pixels = owned.pixels.reserve(bytes);
  owned.view = frame;
  owned.view.data = pixels;
  owned.view.memory = executor_.memory();
  owned.view.strides.reset();
  if (!frame.mask.data && given.row == packed.row && given.pixel == packed.pixel &&
      given.channel == packed.channel) {
    executor_.check_address(frame.data, frame.memory, "frame");
    // CUDA would stage pageable memory too, but does not promise to be done on return. Work on a
    // stream of the caller's could still write the frame.
    const bool staged = !executor_.stream().handle && executor_.is_pageable(frame.data);
    const void* const from =
        staged ? std::memcpy(owned.staged.reserve(bytes), frame.data, bytes) : frame.data;
    executor_.copy(pixels, static_cast<const u8*>(from), bytes);
    return staged;
  }
  const Source& source = staging_.stage(frame);
  visit_sample_type(frame.type, [&](auto zero) {
    using T = decltype(zero);
    for_each_span(executor_, frame.width, frame.height, 1,
                  Repack<T>{source.data, source.strides, frame.width, frame.channels,
                            reinterpret_cast<T*>(pixels)});
  });
  if (!source.mask) return false;
  owned.view.mask = {owned.mask.reserve(frame.pixels())};
  for_each_span(executor_, frame.width, frame.height, 1,
                Repack<u8>{source.mask, source.mask_strides, frame.width, 1, owned.mask.data()});
  return false;
}

void FrameInput::convert(const Nv12View& frame, OwnedFrame& owned) {
  const int chroma_width = divide_up(frame.width, 2);
  if (frame.luma_pitch < frame.width || frame.chroma_pitch < 2 * std::ptrdiff_t{chroma_width})
    throw InvalidInput("an NV12 frame's pitches must hold a whole row");
  ImageView planes[2];
  planes[0] = {frame.luma, frame.width, frame.height, 1, SampleType::u8, frame.memory};
  planes[0].strides = Strides{frame.luma_pitch, 1, 1};
  planes[1] = {frame.chroma,   chroma_width, divide_up(frame.height, 2), 2,
               SampleType::u8, frame.memory};
  planes[1].strides = Strides{frame.chroma_pitch, 2, 1};
  const std::vector<Source>& sources = staging_.stage(planes);
  u8* const rgb = owned.pixels.reserve(3 * planes[0].pixels());
  owned.view = {rgb, frame.width, frame.height, 3, SampleType::u8, executor_.memory()};
  for_each_span(executor_, frame.width, frame.height, 1,
                conversion(frame, sources[0], sources[1], rgb));
}

}  // namespace felzen
