// A comparison as text.
#pragma once

#include <string>

#include "bench/comparison.hpp"

namespace felzen::bench {

std::string table_header();
std::string table_line(const Row& row);
/// What a reader must know about the columns of these rows.
std::string table_notes(std::span<const Row> rows);

}  // namespace felzen::bench
