#pragma once

#include <span>
#include <string_view>

#include "host/io/formats/decoder.hpp"
#include "host/io/formats/png_chunks.hpp"

namespace felzen::io {

enum class PngSamples { stored, expanded, expanded_with_alpha };

/// Decodes the still image of a PNG file.
Image decode_still_png(std::string_view file, PngSamples samples);

/// Plays an animated PNG up to the requested frame.
Image decode_animated_png(std::span<const PngChunk> chunks, const Request& request);

}  // namespace felzen::io
