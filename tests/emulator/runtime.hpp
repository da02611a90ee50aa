// What host code calls. The emulation is strict where real mistakes hide: queued work runs only
// when something waits for it, and device memory starts as garbage, ends at a guard page, and
// faults when the host touches it.
#pragma once

#include <cstddef>
#include <functional>
#include <tuple>

#include "tests/emulator/device_code.hpp"

namespace emulator {

struct Queue;
struct Event;
struct Graph;
struct GraphNode;

inline constexpr int kMultiprocessors = 3;

/// Appends an operation to a stream, or to the graph that the stream is being captured into.
void enqueue(Queue* stream, std::function<void()> operation);

// For tests.
void limit_device_memory(std::size_t bytes);
void fail_next_launch();
bool take_launch_failure();
std::size_t allocation_count();
std::size_t wait_count();
/// How many times the body of a conditional graph node has run.
std::size_t branches_taken();

}  // namespace emulator

enum cudaError_t {
  cudaSuccess,
  cudaErrorInvalidValue,
  cudaErrorMemoryAllocation,
  cudaErrorLaunchOutOfResources,
};
enum cudaDeviceAttr {
  cudaDevAttrComputeCapabilityMajor,
  cudaDevAttrComputeCapabilityMinor,
  cudaDevAttrMultiProcessorCount,
};
enum cudaMemoryType { cudaMemoryTypeUnregistered, cudaMemoryTypeHost, cudaMemoryTypeDevice };
// Flags that felzen passes in one way only.
enum {
  cudaEnableDefault,
  cudaEventDisableTiming,
  cudaGraphCondAssignDefault,
  cudaGraphCondTypeIf,
  cudaGraphNodeTypeConditional,
  cudaHostAllocPortable,
  cudaLaunchAttributeCooperative,
  cudaMemcpyDefault,
  cudaStreamCaptureModeRelaxed,
  cudaStreamNonBlocking,
};

using cudaStream_t = emulator::Queue*;
using cudaEvent_t = emulator::Event*;
using cudaGraph_t = emulator::Graph*;
using cudaGraphExec_t = emulator::Graph*;
using cudaGraphNode_t = emulator::GraphNode*;
using cudaGraphConditionalHandle = unsigned long long;

struct cudaDeviceProp {
  const char* name;
  int multiProcessorCount;
  std::size_t totalGlobalMem;
};

struct cudaPointerAttributes {
  cudaMemoryType type;
  int device;
};

struct cudaLaunchAttribute {
  int id;
  struct {
    int cooperative;
  } val;
};

struct cudaLaunchConfig_t {
  dim3 gridDim = dim3();
  dim3 blockDim = dim3();
  cudaStream_t stream;
  cudaLaunchAttribute* attrs;
  unsigned numAttrs;
};

struct cudaGraphNodeParams {
  int type;
  struct {
    cudaGraphConditionalHandle handle;
    int type;
    unsigned size;
    cudaGraph_t* phGraph_out;
  } conditional;
};

inline cudaError_t cudaGetLastError() { return cudaSuccess; }
inline const char* cudaGetErrorName(cudaError_t /*error*/) { return "cudaErrorEmulated"; }
inline const char* cudaGetErrorString(cudaError_t /*error*/) { return "emulated failure"; }

cudaError_t cudaGetDriverEntryPointByVersion(const char* symbol, void** function, unsigned version,
                                             unsigned long long flags, std::nullptr_t status);
cudaError_t cudaGetDeviceCount(int* count);
cudaError_t cudaGetDevice(int* device);
cudaError_t cudaSetDevice(int device);
cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int device);
cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int device);

cudaError_t cudaMalloc(void** memory, std::size_t bytes);
cudaError_t cudaHostAlloc(void** memory, std::size_t bytes, unsigned flags);
cudaError_t cudaFree(void* memory);
cudaError_t cudaFreeHost(void* memory);
cudaError_t cudaMemGetInfo(std::size_t* free_bytes, std::size_t* total_bytes);
cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* attributes, const void* address);
cudaError_t cudaMemcpyAsync(void* to, const void* from, std::size_t bytes, int kind,
                            cudaStream_t stream);
cudaError_t cudaMemsetAsync(void* to, int byte, std::size_t bytes, cudaStream_t stream);

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags);
cudaError_t cudaStreamDestroy(cudaStream_t stream);
cudaError_t cudaStreamSynchronize(cudaStream_t stream);
cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags);
cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags);
cudaError_t cudaEventDestroy(cudaEvent_t event);
cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream);
cudaError_t cudaEventSynchronize(cudaEvent_t event);

cudaError_t cudaGraphCreate(cudaGraph_t* graph, unsigned flags);
cudaError_t cudaGraphDestroy(cudaGraph_t graph);
cudaError_t cudaStreamBeginCaptureToGraph(cudaStream_t stream, cudaGraph_t graph,
                                          std::nullptr_t dependencies, std::nullptr_t edge_data,
                                          std::size_t dependency_count, int mode);
cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t* graph);
cudaError_t cudaGraphGetNodes(cudaGraph_t graph, cudaGraphNode_t* nodes, std::size_t* count);
cudaError_t cudaGraphConditionalHandleCreate(cudaGraphConditionalHandle* handle, cudaGraph_t graph,
                                             unsigned default_value, unsigned flags);
cudaError_t cudaGraphAddNode(cudaGraphNode_t* node, cudaGraph_t graph,
                             const cudaGraphNode_t* dependencies, std::nullptr_t edge_data,
                             std::size_t dependency_count, cudaGraphNodeParams* parameters);
void cudaGraphSetConditional(cudaGraphConditionalHandle handle, unsigned value);
cudaError_t cudaGraphInstantiate(cudaGraphExec_t* executable, cudaGraph_t graph, unsigned flags);
cudaError_t cudaGraphExecDestroy(cudaGraphExec_t executable);
cudaError_t cudaGraphLaunch(cudaGraphExec_t executable, cudaStream_t stream);

template <class... Parameters, class... Arguments>
cudaError_t cudaLaunchKernelEx(const cudaLaunchConfig_t* config, void (*kernel)(Parameters...),
                               const Arguments&... arguments) {
  static_assert((sizeof(Parameters) + ... + 0) <= 4096, "kernel parameters are limited to 4 KiB");
  static_assert((std::is_trivially_copyable_v<Parameters> && ...));
  const unsigned blocks = config->gridDim.x;
  const unsigned threads = config->blockDim.x;
  const bool cooperative = config->numAttrs != 0;
  if (blocks == 0 || threads == 0 || threads > 1024) return cudaErrorInvalidValue;
  if ((cooperative && blocks > emulator::kMultiprocessors) || emulator::take_launch_failure())
    return cudaErrorLaunchOutOfResources;
  emulator::enqueue(config->stream, [=, values = std::tuple<Parameters...>(arguments...)] {
    emulator::run_grid(blocks, threads, cooperative, [&] { std::apply(kernel, values); });
  });
  return cudaSuccess;
}
