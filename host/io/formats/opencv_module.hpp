#pragma once

#include <cstddef>
#include <cstdint>

#include "host/io/image.hpp"

/// The entry points of libfelzen_opencv.so, which throw `felzen::Error`.
extern "C" void felzen_opencv_decode(const std::uint8_t* file, int size, felzen::io::Image* image);
/// Fills the samples of `to`. Both views have packed pixels, of u8, u16, f32 or f64.
extern "C" void felzen_opencv_resize(const felzen::ImageView& from, const felzen::ImageView& to);
/// Writes one line of ASCII in black, as large as fits into `to`, which is 8-bit RGB.
extern "C" void felzen_opencv_write_text(const char* text, const felzen::ImageView& to);
