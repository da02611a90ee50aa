// HDR frames as an ordinary screen would show them.
#pragma once

#include "host/media/converter.hpp"

namespace felzen::media {

/// Whether the frame is tagged as HLG or PQ.
bool is_hdr(const AVFrame& frame);

/// Writes packed 8-bit sRGB. The curve is fixed, so a colour maps alike in every frame.
void tone_map(const AVFrame& frame, Converter& converter, std::uint8_t* rgb);

}  // namespace felzen::media
