// A .npy file does not name its axes. This tells what they are, or asks.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>

#include "host/io/formats/decoder.hpp"

namespace felzen::io {

/// Of the axes other than the channels', the last two are rows and columns, and one before them
/// counts pages. Throws where the shape and the request leave doubt.
std::optional<std::size_t> find_channel_axis(std::span<const std::uint64_t> shape,
                                             const Request& request);

std::string shape_text(std::span<const std::uint64_t> shape);

}  // namespace felzen::io
