// Fuzzy c-means on a histogram of grey levels.
#pragma once

#include <span>
#include <vector>

#include "host/base/numbers.hpp"

namespace felzen::fcm {

inline constexpr int kLevels = 256;

/// At most `clusters` centres, and no more than there are occupied levels. `fuzziness` is above 1.
std::vector<double> find_centres(std::span<const u32> histogram, int clusters, double fuzziness);

/// Each level's nearest centre, which is that of its highest membership.
std::vector<i32> classes_of_levels(std::span<const double> centres);

}  // namespace felzen::fcm
