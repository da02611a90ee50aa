#pragma once

#include <cstddef>

#include "host/io/file_error.hpp"
#include "host/jobs/settings.hpp"

namespace felzen::jobs {

/// A thread's stack, and the tile that it works on.
inline constexpr std::size_t kBytesPerThread = std::size_t{5} << 20;

/// The address space that reading, segmenting and writing an image on the CPU takes, for the worst
/// content.
double most_bytes_needed(const io::Extent& extent, const Settings& settings, int threads);

}  // namespace felzen::jobs
