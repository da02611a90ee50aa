#pragma once

#include <cstddef>
#include <memory>
#include <span>

#include <felzen/graph.hpp>
#include <felzen/options.hpp>

#include "cuda/core/edge.hpp"
#include "cuda/core/source.hpp"
#include "cuda/runtime/executor.hpp"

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
  /// In place of `edges`, for a graph too large to copy. Ids count from 0, and the engine may
  /// reorder them.
  std::span<Edge> keyed_edges{};
};

/// What a GPU does with a rare graph on which flooding's rounds stop making progress. Only the host
/// can start the hybrid finish, and it learns of a stall only by waiting.
enum class OnStall {
  keep_flooding,  ///< Exact and with no wait, but slow on such graphs.
  give_up,        ///< Leaves wrong labels, and sets `gave_up`. Then run again with `hand_over`.
  hand_over,      ///< Waits after each pass, and finishes a stalled one by sorting and sweeping.
};

/// Felzenszwalb-Huttenlocher segmentation on one device, with its workspace.
class Engine {
 public:
  virtual ~Engine() = default;
  virtual void run(const ImageJob& job, const Options& options) = 0;
  virtual void run(const GraphJob& job, const Options& options) = 0;
  virtual std::size_t workspace_bytes() const = 0;

  /// For the jobs that follow.
  virtual void on_stall(OnStall /*policy*/) {}
  /// After a wait: whether a job has given up since `on_stall`.
  virtual bool gave_up() const { return false; }
};

/// What a segmenter lends its methods.
struct MethodContext {
  Executor& executor;
  Engine& fh;  ///< For the executor's device.
};

}  // namespace felzen
