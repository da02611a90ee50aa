#include "cuda/engine/numbering.hpp"

#include <cub/device/device_scan.cuh>

#include "cuda/executor/for_each.cuh"
#include "cuda/portable/atomics.hpp"

namespace felzen {
namespace {

struct Arrays {
  Forest forest;
  u32* root;   ///< Of each node; `kNone` where it is masked.
  u32* first;  ///< The first node of each root's component.
  u32* rank;   ///< How many components start before each node, and in all.
};

struct FindFirstNodes : Arrays {
  FELZEN_HD void operator()(std::size_t node) const {
    if (root[node] == kNone) return;
    const u32 own = forest.root(root[node]);
    root[node] = own;
    atomic::lower(first + own, u32(node));
  }
};

struct FlagFirstNodes : Arrays {
  u32 nodes;

  FELZEN_HD void operator()(std::size_t node) const {
    rank[node] = node < nodes && root[node] != kNone && first[root[node]] == node;
  }
};

struct WriteLabels : Arrays {
  flood::Graph graph;
  LabelOutputs outputs;

  FELZEN_HD void operator()(std::size_t node) const {
    const u32 image = graph.is_grid() ? graph.grid_of_pixel(u32(node)) : 0;
    const u32 begin = graph.is_grid() ? graph.grids[image].first_pixel : 0;
    const u32 before = rank[begin];
    const std::size_t entry = std::size_t{image} * outputs.stride;
    outputs.labels[entry][node - begin] =
        root[node] == kNone ? kMaskedLabel
                            : i32(rank[first[root[node]]] - before) + outputs.start_label;
    if (node != begin) return;
    const u32 size = graph.is_grid() ? graph.grids[image].pixels() : graph.nodes;
    outputs.counts[entry] = i32(rank[begin + size] - before);
  }
};

}  // namespace

void enqueue_numbering(Executor& executor, const flood::Graph& graph, const flood::State& state,
                       const LabelOutputs& outputs) {
  const Arrays arrays{state.forest(), state.label, state.link, state.tree};
  const Stream stream = executor.stream();
  executor.fill_bytes(arrays.first, 0xff, graph.nodes);
  for_each_on_gpu(stream, graph.nodes, FindFirstNodes{arrays});
  for_each_on_gpu(stream, graph.nodes + 1, FlagFirstNodes{arrays, graph.nodes});
  std::size_t scratch_bytes = state.scratch_bytes;
  check(cub::DeviceScan::ExclusiveSum(state.scratch, scratch_bytes, arrays.rank, arrays.rank,
                                      int(graph.nodes + 1), native(stream)));
  for_each_on_gpu(stream, graph.nodes, WriteLabels{arrays, graph, outputs});
}

}  // namespace felzen
