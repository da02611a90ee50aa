#pragma once

#include <cstddef>
#include <memory>
#include <span>

#include <felzen/graph.hpp>
#include <felzen/options.hpp>

#include "cuda/executor/executor.hpp"
#include "cuda/portable/source.hpp"

namespace felzen {

/// A batch of images. Every pointer, here or in a table, is in the executor's memory; the spans
/// themselves are on the host. Image i at scale s has its outputs at `i * scales.size() + s`.
struct ImageJob {
  std::span<const Source> sources;
  const Source* calibrated;  ///< `sources` in the executor's memory, with automatic ranges set.
  std::span<const float> scales;
  std::span<i32* const> labels;
  i32* counts;
};

/// A graph, in the executor's memory.
struct GraphJob {
  u32 nodes;
  std::span<const WeightedEdge> edges;
  i32* labels;
  i32* count;
  const u32* sizes = nullptr;  ///< What each node counts as, from 1. Null for all 1.
};

/// Felzenszwalb-Huttenlocher segmentation on one device, with its workspace.
class Engine {
 public:
  virtual ~Engine() = default;
  virtual void run(const ImageJob& job, const Options& options) = 0;
  virtual void run(const GraphJob& job, const Options& options) = 0;
  virtual std::size_t workspace_bytes() const = 0;
};

}  // namespace felzen
