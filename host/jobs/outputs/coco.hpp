// COCO's JSON for one image.
#pragma once

#include <span>
#include <string>

#include <felzen/shapes.hpp>

namespace felzen::jobs {

/// Each annotation also has its mask's `label`.
std::string encode_coco(const std::string& file_name, int width, int height,
                        std::span<const RunLengthMask> masks);

}  // namespace felzen::jobs
