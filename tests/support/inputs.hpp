// Seeded images and graphs.
#pragma once

#include <vector>

#include "bench/picture.hpp"

namespace felzen::test {

using bench::convert;
using bench::Labels;
using bench::paint;
using bench::Picture;
using bench::Random;
using reference::sample_at;

/// Overlapping shaded discs with grain, which segment much as a photograph does.
Picture photograph(int width, int height, unsigned seed, int channels = 3);
/// 8-bit content of any kind: a photograph, noise, few levels, flat, a ramp or a checkerboard.
Picture random_content(Random& random, int width, int height);
/// The same pixels with padded, planar, transposed or reversed strides.
Picture rearranged(const Picture& picture, Random& random);
/// Any content, sample type, layout and mask, with sides of up to `longest`.
Picture random_picture(Random& random, int longest);
Options random_options(Random& random);

struct EdgeList {
  int nodes = 0;
  std::vector<WeightedEdge> edges;

  GraphView view() const { return {nodes, edges}; }
};

EdgeList random_graph(Random& random, int most_nodes);
/// A chain whose edge i weighs floor(i / step). With k between `stairs` and `step`, each stair
/// freezes and releases the next, so flooding needs a round per stair.
EdgeList staircase(int stairs, int step);

}  // namespace felzen::test
