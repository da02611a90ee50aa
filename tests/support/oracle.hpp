// The right labels, from the plain reference.
#pragma once

#include "tests/support/inputs.hpp"

namespace felzen::test {

/// The range that the library should find, found plainly.
ValueRange range_of(const ImageView& image);

Labels oracle(const EdgeList& graph, const Options& options);
Labels oracle(const ImageView& image, const Options& options);

/// Numbers groups by first appearance, from `start_label`. Negative groups become -1.
Labels numbered(const Labels& groups, int start_label = 0);
int segment_count(const Labels& labels);

}  // namespace felzen::test
