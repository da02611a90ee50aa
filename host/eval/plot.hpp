#pragma once

#include <string>

#include "host/eval/summary.hpp"

namespace felzen::eval {

/// Boundary precision against recall, over lines of equal F. The boundaries must have been matched.
std::string precision_recall_svg(const Summary& summary);

}  // namespace felzen::eval
