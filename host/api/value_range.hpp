// Decides which sample values count as 0 and 255, and says when that cannot be told.
#pragma once

#include <string>

#include <felzen/image.hpp>

#include "cuda/stages/survey.hpp"

namespace felzen {

/// The range that is known before any sample is seen. 0..1 stands in where there is none.
ValueRange presumed_range(const ImageView& image);
std::vector<Source>& with_presumed_ranges(std::vector<Source>& sources,
                                          std::span<const ImageView> images);

/// The range in use. Throws `InvalidInput` for a sample that is not finite, or an ambiguous range.
ValueRange checked_range(const ImageView& image, const Findings& found);

/// Empty, unless the samples are too close together for their type's range to be the one meant.
std::string range_warning(const ImageView& image, const Findings& found, int segments);

}  // namespace felzen
