// A comparison as text.
#pragma once

#include <string>

#include "bench/comparison.hpp"

namespace felzen::bench {

std::string table_header();
std::string table_line(const Row& row);

}  // namespace felzen::bench
