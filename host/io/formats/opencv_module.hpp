#pragma once

#include <cstddef>
#include <cstdint>

#include "host/io/image.hpp"

/// The entry point of libfelzen_opencv.so. Throws `felzen::Error`.
extern "C" void felzen_opencv_decode(const std::uint8_t* file, int size, felzen::io::Image* image);
