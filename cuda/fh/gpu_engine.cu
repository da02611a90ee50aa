#include "cuda/fh/gpu_engine.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include "cuda/fh/flood/device_team.cuh"
#include "cuda/fh/flood/pass.hpp"
#include "cuda/fh/hand_over.hpp"
#include "cuda/fh/numbering.hpp"
#include "cuda/fh/weights.hpp"
#include "cuda/image/gaussian.hpp"
#include "cuda/primitives/scan.hpp"
#include "cuda/runtime/launch.cuh"

namespace felzen {
namespace {

using flood::Capacity;
using flood::DeviceTeam;

template <class Rule>
__global__ __launch_bounds__(DeviceTeam::kThreads) void flood_pass(
    const __grid_constant__ flood::Graph graph, const __grid_constant__ flood::State state,
    Rule rule, flood::Schedule schedule, flood::PhaseProfile* profile, bool* stalled) {
  DeviceTeam team(profile);
  if (!flood::Pass<Rule, DeviceTeam>(team, graph, state, rule, schedule).run())
    team.once([&] { *stalled = true; });
}

class GpuEngine final : public Engine {
 public:
  GpuEngine(Executor& executor, const flood::Schedule& schedule, flood::PhaseProfile* profile)
      : executor_(executor), schedule_(schedule), profile_(profile), gaussian_(executor) {
    check(cudaDeviceGetAttribute(&multiprocessors_, cudaDevAttrMultiProcessorCount,
                                 executor.device().index));
    *stalled_.reserve(1) = false;
  }

  void on_stall(OnStall policy) override {
    policy_ = policy;
    stalled_[0] = false;
  }
  bool gave_up() const override { return stalled_[0]; }

  void run(const ImageJob& job, const Options& options) override {
    flood::Graph graph{};
    grids_.clear();
    for (const Source& source : job.sources)
      grids_.push_back(graph.add_grid(source.width, source.height));
    reserve(Capacity::for_grids(graph.nodes));
    graph.grids = executor_.send(resident_grids_, grids_);
    graph.directions = options.connectivity / 2;
    graph.weights = weights_;
    {
      const Executor::Stage stage(executor_, "blur and weights");
      enqueue_weights(executor_.stream(), job.sources, job.calibrated, grids_, graph,
                      gaussian_.prepare(options.sigma, options.convention),
                      reinterpret_cast<float*>(state_.scratch));
    }
    outputs_.assign(job.labels.begin(), job.labels.end());
    i32* const* const labels = executor_.send(resident_outputs_, outputs_);
    const auto scales = u32(job.scales.size());
    for (u32 scale = 0; scale < scales; ++scale)
      segment(graph, job.scales[scale], options.min_size,
              {labels + scale, job.counts + scale, scales, options.start_label});
  }

  void run(const GraphJob& job, const Options& options) override {
    auto graph = flood::Graph::of_list(job.nodes, job.edges, job.sizes);
    if (!job.keyed_edges.empty()) {
      graph.keyed_list = job.keyed_edges.data();
      graph.list_size = u32(job.keyed_edges.size());
    }
    reserve(Capacity::for_list(graph.nodes, std::max(graph.list_size, 1u)));
    outputs_.assign(1, job.labels);
    segment(graph, options.k, options.min_size,
            {executor_.send(resident_outputs_, outputs_), job.count, 1, options.start_label});
  }

  std::size_t workspace_bytes() const override { return workspace_.bytes(); }

 private:
  std::size_t carve(const void* base, Capacity capacity) {
    flood::Carver carver(base);
    weights_ = carver.take<u32>(capacity.nodes * kDirections);
    state_ = flood::carve_state(carver, capacity,
                                scan_scratch_bytes(executor_, u32(capacity.nodes + 1)));
    return carver.end();
  }

  void reserve(Capacity needed) {
    const Capacity grown{std::max(needed.nodes, capacity_.nodes),
                         std::max(needed.side_bytes, capacity_.side_bytes),
                         std::max(needed.buckets, capacity_.buckets)};
    if (grown == capacity_) return;
    capacity_ = {};  // So that a failure below leaves an empty workspace, not a broken one.
    carve(workspace_.reserve(carve(nullptr, grown)), grown);
    executor_.fill_bytes(state_.buckets, 0, grown.buckets);
    capacity_ = grown;
  }

  template <class Rule>
  void run_pass(const char* name, const flood::Graph& graph, Rule rule) {
    const Executor::Stage stage(executor_, name);
    // The launch bounds guarantee that a block fits each, and more would slow the barriers.
    const auto share = u32(std::max(1, multiprocessors_ / executor_.gpu_sharers()));
    const u32 work = std::max(graph.nodes, graph.list_size);
    const u32 blocks = std::min(share, divide_up(work, DeviceTeam::kThreads));
    flood::Schedule schedule = schedule_;
    if (policy_ == OnStall::keep_flooding) schedule.patience = kNone;
    launch(flood_pass<Rule>, {blocks, DeviceTeam::kThreads, true}, executor_.stream(), graph,
           state_, rule, schedule, profile_, stalled_.data());
    if (policy_ != OnStall::hand_over) return;
    executor_.wait();
    if (std::exchange(stalled_[0], false)) hand_over(executor_, graph, state_, rule);
  }

  void segment(const flood::Graph& graph, float k, int min_size, const LabelOutputs& outputs) {
    run_pass("main pass", graph, MainRule{k});
    run_pass("size pass", graph, SizeRule{u32(min_size)});
    const Executor::Stage stage(executor_, "numbering");
    enqueue_numbering(executor_, graph, state_, outputs);
  }

  Executor& executor_;
  flood::Schedule schedule_;
  flood::PhaseProfile* profile_;
  int multiprocessors_ = 0;
  OnStall policy_ = OnStall::keep_flooding;
  Buffer<bool> stalled_{Space::pinned};  // A kernel writes it in place, so it costs no copy.
  Gaussian gaussian_;

  std::vector<flood::Grid> grids_;
  std::vector<i32*> outputs_;
  Buffer<flood::Grid> resident_grids_{Space::device};
  Buffer<i32*> resident_outputs_{Space::device};

  Buffer<u8> workspace_{Space::device};
  Capacity capacity_;
  u32* weights_ = nullptr;
  flood::State state_{};
};

}  // namespace

std::unique_ptr<Engine> make_gpu_engine(Executor& executor, const flood::Schedule& schedule,
                                        flood::PhaseProfile* profile) {
  return std::make_unique<GpuEngine>(executor, schedule, profile);
}

}  // namespace felzen
