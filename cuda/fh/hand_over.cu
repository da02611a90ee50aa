#include "cuda/fh/hand_over.hpp"

#include <thrust/execution_policy.h>
#include <thrust/sort.h>

#include <algorithm>
#include <memory>
#include <stdexcept>
#include <vector>

#include "cuda/fh/flood/pass.hpp"
#include "cuda/runtime/for_each.cuh"

namespace felzen {
namespace {

// Counts the remaining edges and, given `keys`, lists them.
template <class Rule>
struct ListKeys {
  flood::Graph graph;
  Forest forest;
  Rule rule;
  u32* count;
  EdgeKey* keys;

  FELZEN_HD void operator()(std::size_t id) const {
    const EdgeKey key = flood::remaining_edge(graph, forest, rule, u32(id)).key;
    if (key == kNoKey) return;
    const u32 place = atomic::add(count, 1u);
    if (keys) keys[place] = key;
  }
};

struct LookUpEdges {
  flood::Graph graph;
  Forest forest;
  const EdgeKey* keys;
  Edge* edges;

  FELZEN_HD void operator()(std::size_t i) const {
    const Edge edge = graph.edge(key_id(keys[i]));
    edges[i] = {forest.root(edge.a), forest.root(edge.b), edge.key};
  }
};

// Thrust's temporaries, through the allocator that names a lack of memory.
struct Temporaries {
  using value_type = char;
  std::vector<std::shared_ptr<void>> blocks;

  char* allocate(std::ptrdiff_t bytes) {
    return static_cast<char*>(blocks.emplace_back(felzen::allocate(Space::device, bytes)).get());
  }
  static void deallocate(char* /*block*/, std::size_t /*bytes*/) {}
};

void sort(Executor& executor, EdgeKey* keys, u32 count) {
  Temporaries temporaries;
  try {
    thrust::sort(thrust::cuda::par_nosync(temporaries).on(native(executor.stream())), keys,
                 keys + count);
  } catch (const Error&) {
    throw;
  } catch (const std::runtime_error& error) {  // Thrust's own error type.
    throw DeviceError(error.what());
  }
  executor.wait();
}

}  // namespace

template <class Rule>
void hand_over(Executor& executor, const flood::Graph& graph, const flood::State& state,
               Rule rule) {
  ListKeys<Rule> list{graph, state.forest(), rule, reinterpret_cast<u32*>(state.scratch), nullptr};
  const auto run_list = [&] {
    executor.fill_bytes(list.count, 0, 1);
    for_each(executor, graph.edge_ids(), list);
  };
  run_list();
  const u32 count = executor.fetch(list.count);
  if (count == 0) return;
  Buffer<EdgeKey> keys(Space::device);
  list.keys = keys.reserve(count);
  run_list();
  sort(executor, keys.data(), count);

  std::vector<Node> nodes = executor.fetch(state.nodes, graph.nodes);
  const Forest on_host{nodes.data()};
  auto* const window = reinterpret_cast<Edge*>(state.scratch);
  const std::size_t room = std::min<std::size_t>(state.scratch_bytes / sizeof(Edge), 1 << 20);
  for (std::size_t first = 0; first < count; first += room) {
    const std::size_t taken = std::min(room, count - first);
    for_each(executor, taken, LookUpEdges{graph, state.forest(), keys.data() + first, window});
    for (const Edge& edge : executor.fetch(window, taken))
      on_host.visit(rule, edge.a, edge.b, key_bits(edge.key));
  }
  executor.copy(state.nodes, nodes.data(), nodes.size());
  executor.wait();
}

template void hand_over(Executor&, const flood::Graph&, const flood::State&, MainRule);
template void hand_over(Executor&, const flood::Graph&, const flood::State&, SizeRule);

}  // namespace felzen
