#pragma once

#include "host/media/converter.hpp"

namespace felzen::media {

/// A decoded frame's packed pixels, as stored and without alpha. Grey stays one channel. Deep grey
/// and RGB keep their numbers, as in an image file. YUV and HDR become 8-bit RGB.
/// `significant_bits` is what the codec says of the samples, or 0.
io::Image to_image(const AVFrame& frame, int significant_bits, Converter& converter,
                   const Allocate& allocate);

}  // namespace felzen::media
