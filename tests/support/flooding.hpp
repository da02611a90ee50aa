// Flooding on the host executor, with labels that can be compared with the oracle's.
#pragma once

#include "bench/host_flood.hpp"
#include "tests/support/oracle.hpp"

namespace felzen::test {

using bench::Flooded;
using bench::HostRun;

inline Flooded numbered(Flooded flooded, const Options& options) {
  for (Labels& labels : flooded.labels) labels = numbered(labels, options.start_label);
  return flooded;
}

inline Flooded flooded_on_host(std::span<const ImageView> images, const Options& options,
                               HostRun run = {}) {
  std::vector<ImageView> ranged(images.begin(), images.end());
  for (ImageView& image : ranged) image.range = range_of(image);
  return numbered(bench::flood_on_host(ranged, options, run), options);
}

inline Flooded flooded_on_host(const EdgeList& graph, const Options& options, HostRun run = {}) {
  return numbered(bench::flood_on_host(graph.view(), options, run), options);
}

}  // namespace felzen::test
