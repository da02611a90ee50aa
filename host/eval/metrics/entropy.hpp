// Entropies in bits, and the E index of Zhang, Fritts and Goldman (2003).
#pragma once

#include <felzen/image.hpp>

#include "host/eval/metrics/partition.hpp"

namespace felzen::eval {

double entropy(const Partition& partition);
double joint_entropy(std::span<const Overlap> table, int pixels);

/// One region for each of 256 grey levels. Samples wider than 8 bits are stretched over them.
Partition grey_levels(const ImageView& image);

struct EIndex {
  double layout = 0;  ///< Hl: the entropy of the region areas.
  double region = 0;  ///< Hr: the mean entropy of the grey levels within a region.

  double total() const { return layout + region; }
};

EIndex e_index(const Partition& ours, const Partition& grey);

}  // namespace felzen::eval
