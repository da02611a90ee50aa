// The definition of the result, written as plainly as possible. It shares no code with the product.
#pragma once

#include "tests/support/inputs.hpp"

namespace felzen::test {

/// The edges in the order of their ids, between pixels that are not masked.
EdgeList oracle_edges(const ImageView& image, const Options& options);
bool oracle_masked(const ImageView& image, int x, int y);

Labels oracle(const EdgeList& graph, const Options& options);
Labels oracle(const ImageView& image, const Options& options);

/// Numbers groups by first appearance, from `start_label`. Negative groups become -1.
Labels numbered(const Labels& groups, int start_label = 0);
int segment_count(const Labels& labels);

}  // namespace felzen::test
