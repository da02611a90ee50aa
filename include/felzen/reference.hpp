// The definition of FH's result, written as plainly as possible. It shares no code with the
// engines, and is some twenty times slower. All memory is the host's.
#pragma once

#include <cstdint>
#include <vector>

#include <felzen/graph.hpp>
#include <felzen/image.hpp>
#include <felzen/options.hpp>

namespace felzen::reference {

double sample_at(const ImageView& image, int x, int y, int channel);
bool is_masked(const ImageView& image, int x, int y);

/// The edges between unmasked neighbours, in the order in which equal weights are visited. The ends
/// of `range` count as 0 and 255, as in `Result::range`.
std::vector<WeightedEdge> edges(const ImageView& image, ValueRange range, const Options& options);

std::vector<std::int32_t> segment(const GraphView& graph, const Options& options);
std::vector<std::int32_t> segment(const ImageView& image, ValueRange range, const Options& options);

}  // namespace felzen::reference
