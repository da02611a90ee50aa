#pragma once

#include <cstdint>

namespace felzen {

/// Pixels in one call, or nodes in one graph: four edge ids per pixel must fit 32 bits.
inline constexpr std::int64_t kMaxPixels = 1'000'000'000;
inline constexpr std::int64_t kMaxEdges = 4 * kMaxPixels;
inline constexpr int kMaxChannels = 4096;
inline constexpr float kMaxSigma = 1000;

}  // namespace felzen
