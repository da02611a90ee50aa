#include "cuda/fh/numbering.hpp"

#include "cuda/primitives/first_appearance.cuh"

namespace felzen {
namespace {

struct RootOf {
  Forest forest;
  const u32* ancestor;

  FELZEN_HD u32 operator()(u32 node) const {
    return ancestor[node] == kNone ? kNone : forest.root(ancestor[node]);
  }
};

struct WriteLabels : FirstAppearance {
  flood::Graph graph;
  LabelOutputs outputs;

  FELZEN_HD void operator()(std::size_t node) const {
    const u32 image = graph.is_grid() ? graph.grid_of_pixel(u32(node)) : 0;
    const u32 begin = graph.is_grid() ? graph.grids[image].first_pixel : 0;
    const u32 before = rank[begin];
    const std::size_t entry = std::size_t{image} * outputs.stride;
    outputs.labels[entry][node - begin] = label(node, outputs.start_label - i32(before));
    if (node != begin) return;
    const u32 size = graph.is_grid() ? graph.grids[image].pixels() : graph.nodes;
    outputs.counts[entry] = i32(rank[begin + size] - before);
  }
};

}  // namespace

void enqueue_numbering(Executor& executor, const flood::Graph& graph, const flood::State& state,
                       const LabelOutputs& outputs) {
  const FirstAppearance arrays{state.label, state.link, state.candidates};
  rank_sets(executor, arrays, graph.nodes, graph.nodes, RootOf{state.forest(), state.label},
            {state.scratch, state.scratch_bytes});
  for_each(executor, graph.nodes, WriteLabels{arrays, graph, outputs});
}

}  // namespace felzen
