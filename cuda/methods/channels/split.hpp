#pragma once

#include <span>

#include "cuda/image/pixel_reader.hpp"

namespace felzen::channels {

/// Views of the colours from `first` on as grey images: `shapes` on the host, and as many at
/// `calibrated` in the executor's memory. Does not wait.
void split(Executor& executor, const MethodImage& image, int first, std::span<Source> shapes,
           Source* calibrated);

}  // namespace felzen::channels
