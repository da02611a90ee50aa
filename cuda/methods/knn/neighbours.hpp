// The exact nearest neighbours of each pixel in (x, y, r, g, b), and the graph that they form.
#pragma once

#include <span>

#include "cuda/core/edge.hpp"
#include "cuda/image/pixel_reader.hpp"
#include "cuda/primitives/scan.hpp"

namespace felzen::knn {

inline constexpr int kNeighbours = 10;

/// The bits of a squared distance above a pixel's index. Signed, which more CPUs compare in
/// vectors.
using Key = i64;
inline constexpr u32 kInfiniteBits = 0x7f800000;
/// Keys from this one up stand for no neighbour.
inline constexpr Key kNoNeighbour = Key{kInfiniteBits} << 32;

/// Results are in the executor's memory until the next call.
class NeighbourGraph {
 public:
  explicit NeighbourGraph(Executor& executor);

  /// One edge for each pair of which either lists the other, by pixel and then rank. `image` has 1
  /// or 3 channels, which are clipped to 0..255. A pixel's width counts as `spatial_scale` levels.
  /// Waits.
  std::span<Edge> build(const Planes& image, float spatial_scale);

 private:
  Executor& executor_;
  ScanScratch scan_;
  Buffer<float> padded_;
  Buffer<Key> keys_;
  Buffer<Key> tenth_;
  Buffer<u16> owned_;
  Buffer<u32> places_;
  Buffer<Edge> edges_;
};

/// Masked pixels are nodes of the graph, so FH labels them. This undoes that, and does not wait.
void hide_masked(Executor& executor, const Planes& image, i32* labels);

}  // namespace felzen::knn
