// Runs the GPU's flooding phases on the host executor.
#pragma once

#include <span>

#include "bench/picture.hpp"
#include "cuda/fh/flood/state.hpp"

namespace felzen::bench {

struct HostRun {
  int threads = 2;
  flood::Schedule schedule{};
  std::size_t buckets = 0;  ///< The size of the pool, if not the usual.
};

/// Of one pass.
struct Work {
  u32 grid_barriers = 0;
  u64 gathered_edges = 0;  ///< Those looked at to make the lists.
};

struct Flooded {
  std::vector<Labels> labels{};  ///< Per image.
  u32 rounds[2] = {};            ///< Of the main pass and the size pass.
  bool handed_over[2] = {};
  Work work[2] = {};
  std::size_t state_bytes = 0;
};

/// Each image has a given range, or is 8-bit. Labels are the roots, or -1 where masked.
Flooded flood_on_host(std::span<const ImageView> images, const Options& options, HostRun run = {});
Flooded flood_on_host(const GraphView& graph, const Options& options, HostRun run = {});

}  // namespace felzen::bench
