#include "cuda/engine/hand_over.hpp"

#include <thrust/execution_policy.h>
#include <thrust/sort.h>

#include <stdexcept>

#include "cuda/executor/for_each.cuh"
#include "cuda/flood/pass.hpp"

namespace felzen {
namespace {

constexpr unsigned kWindow = 256;

FELZEN_HD Edge remaining_edge(const Remainder& remainder, Forest forest, u32 id) {
  return remainder.pass == Remainder::Pass::main
             ? flood::remaining_edge(remainder.graph, forest, remainder.main_rule, id)
             : flood::remaining_edge(remainder.graph, forest, remainder.size_rule, id);
}

__global__ void open_gate(cudaGraphConditionalHandle gate, const Remainder* remainder) {
  cudaGraphSetConditional(gate, remainder->pass != Remainder::Pass::finished);
}

// The graph sorts a fixed count, so closed edges and spare places get the key that sorts last.
struct ListKeys {
  const Remainder* remainder;
  Forest forest;
  EdgeKey* keys;

  FELZEN_HD void operator()(std::size_t id) const {
    const bool exists = id < remainder->graph.edge_ids();
    keys[id] = exists ? remaining_edge(*remainder, forest, u32(id)).key : kNoKey;
  }
};

// All threads look up a window of edges, which takes the cache misses in parallel. One visits it.
__global__ __launch_bounds__(kWindow) void sweep(const Remainder* remainder, Forest forest,
                                                 const EdgeKey* keys, std::size_t count) {
  __shared__ Edge window[kWindow];
  const Remainder job = *remainder;
  for (std::size_t base = 0; base < count && keys[base] != kNoKey; base += kWindow) {
    const EdgeKey key = base + threadIdx.x < count ? keys[base + threadIdx.x] : kNoKey;
    window[threadIdx.x] =
        key == kNoKey ? Edge{0, 0, kNoKey} : remaining_edge(job, forest, key_id(key));
    __syncthreads();
    for (unsigned i = 0; threadIdx.x == 0 && i < kWindow; ++i) {
      const Edge edge = window[i];
      if (edge.key == kNoKey) continue;
      if (job.pass == Remainder::Pass::main)
        forest.visit(job.main_rule, edge.a, edge.b, key_bits(edge.key));
      else
        forest.visit(job.size_rule, edge.a, edge.b, key_bits(edge.key));
    }
    __syncthreads();
  }
}

// Gives Thrust its temporaries from the workspace: a graph must not allocate.
struct ScratchAllocator {
  using value_type = char;
  flood::Carver carver;
  const u8* end;

  char* allocate(std::ptrdiff_t bytes) {
    char* const block = carver.take<char>(bytes);
    if (carver.end() > reinterpret_cast<std::uintptr_t>(end))
      throw DeviceError("Thrust's sort needs more scratch memory than was set aside");
    return block;
  }
  static void deallocate(char* /*block*/, std::size_t /*bytes*/) {}
};

// Records what `work(stream)` queues as the nodes of `graph`.
template <class Work>
void capture_into(cudaGraph_t graph, cudaStream_t stream, const Work& work) {
  check(cudaStreamBeginCaptureToGraph(stream, graph, nullptr, nullptr, 0,
                                      cudaStreamCaptureModeRelaxed));
  try {
    work();
  } catch (const std::runtime_error& error) {  // Thrust's own error type among them.
    cudaStreamEndCapture(stream, &graph);
    cudaGetLastError();
    throw DeviceError(error.what());
  }
  check(cudaStreamEndCapture(stream, &graph));
}

}  // namespace

struct HandOver::Handles {
  cudaStream_t capture = nullptr;
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t executable = nullptr;

  ~Handles() {
    if (executable) cudaGraphExecDestroy(executable);
    if (graph) cudaGraphDestroy(graph);
    if (capture) cudaStreamDestroy(capture);
  }
};

// The keys, the radix sort's second buffer, and a bound on its tables.
std::size_t HandOver::scratch_bytes(std::size_t edge_ids) {
  return (2 * sizeof(EdgeKey) + 1) * edge_ids + (std::size_t{256} << 10);
}

HandOver::HandOver(const flood::State& state, std::size_t edge_ids, const Remainder* remainder)
    : handles_(std::make_unique<Handles>()) {
  Handles& handles = *handles_;
  check(cudaStreamCreateWithFlags(&handles.capture, cudaStreamNonBlocking));
  check(cudaGraphCreate(&handles.graph, 0));
  const Stream stream{handles.capture};

  cudaGraphConditionalHandle gate = 0;
  check(cudaGraphConditionalHandleCreate(&gate, handles.graph, 0, cudaGraphCondAssignDefault));
  capture_into(handles.graph, handles.capture,
               [&] { launch(open_gate, {1, 1}, stream, gate, remainder); });
  cudaGraphNode_t gate_node = nullptr;
  std::size_t node_count = 1;
  check(cudaGraphGetNodes(handles.graph, &gate_node, &node_count));

  cudaGraphNodeParams branch{};
  branch.type = cudaGraphNodeTypeConditional;
  branch.conditional.handle = gate;
  branch.conditional.type = cudaGraphCondTypeIf;
  branch.conditional.size = 1;
  cudaGraphNode_t branch_node = nullptr;
  check(cudaGraphAddNode(&branch_node, handles.graph, &gate_node, nullptr, 1, &branch));

  ScratchAllocator scratch{flood::Carver(state.scratch), state.scratch + state.scratch_bytes};
  auto* const keys = scratch.carver.take<EdgeKey>(edge_ids);
  capture_into(branch.conditional.phGraph_out[0], handles.capture, [&] {
    for_each_on_gpu(stream, edge_ids, ListKeys{remainder, state.forest(), keys});
    thrust::sort(thrust::cuda::par_nosync(scratch).on(handles.capture), keys, keys + edge_ids);
    launch(sweep, {1, kWindow}, stream, remainder, state.forest(), keys, edge_ids);
  });
  check(cudaGraphInstantiate(&handles.executable, handles.graph, 0));
}

HandOver::~HandOver() = default;

void HandOver::enqueue(Stream stream) const {
  check(cudaGraphLaunch(handles_->executable, native(stream)));
}

}  // namespace felzen
