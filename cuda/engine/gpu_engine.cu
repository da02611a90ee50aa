#include "cuda/engine/gpu_engine.hpp"

#include <algorithm>
#include <optional>
#include <vector>

#include "cuda/engine/gaussian.hpp"
#include "cuda/engine/hand_over.hpp"
#include "cuda/engine/numbering.hpp"
#include "cuda/engine/weights.hpp"
#include "cuda/executor/launch.cuh"
#include "cuda/flood/device_team.cuh"

namespace felzen {
namespace {

using flood::Capacity;
using flood::DeviceTeam;

// `job.pass` names this pass, and stays in `remainder` if the pass does not finish.
template <class Rule>
__global__ __launch_bounds__(DeviceTeam::kThreads) void flood_pass(
    const __grid_constant__ Remainder job, const __grid_constant__ flood::State state, Rule rule,
    flood::Schedule schedule, Remainder* remainder) {
  DeviceTeam team;
  const bool finished = flood::Pass<Rule, DeviceTeam>(team, job.graph, state, rule, schedule).run();
  team.once([&] {
    if (finished)
      remainder->pass = Remainder::Pass::finished;
    else
      *remainder = job;
  });
}

class GpuEngine final : public Engine {
 public:
  GpuEngine(Executor& executor, const flood::Schedule& schedule)
      : executor_(executor), schedule_(schedule), gaussian_(executor) {
    int multiprocessors = 0;
    check(cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount,
                                 executor.device().index));
    // The launch bounds guarantee that a block fits each, and more would slow the barriers.
    most_blocks_ = std::max(1, multiprocessors / executor.gpu_sharers());
  }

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
    const auto graph = flood::Graph::of_list(job.nodes, job.edges, job.sizes);
    reserve(Capacity::for_list(graph.nodes, std::max(graph.list_size, 1u)));
    outputs_.assign(1, job.labels);
    segment(graph, options.k, options.min_size,
            {executor_.send(resident_outputs_, outputs_), job.count, 1, options.start_label});
  }

  std::size_t workspace_bytes() const override { return workspace_.bytes(); }

 private:
  std::size_t carve(const void* base, Capacity capacity) {
    flood::Carver carver(base);
    remainder_ = carver.take<Remainder>(1);
    weights_ = carver.take<u32>(capacity.nodes * kDirections);
    state_ = flood::carve_state(carver, capacity, HandOver::scratch_bytes(capacity.edge_ids));
    return carver.end();
  }

  void reserve(Capacity needed) {
    const Capacity grown{std::max(needed.nodes, capacity_.nodes),
                         std::max(needed.listed_edges, capacity_.listed_edges),
                         std::max(needed.edge_ids, capacity_.edge_ids)};
    if (grown == capacity_) return;
    executor_.wait();
    capacity_ = {};  // So that a failure below leaves an empty workspace, not a broken one.
    hand_over_.reset();
    carve(workspace_.reserve(carve(nullptr, grown)), grown);
    executor_.fill_bytes(state_.buckets, 0, grown.nodes);
    hand_over_.emplace(state_, grown.edge_ids, remainder_);
    capacity_ = grown;
  }

  template <class Rule>
  void run_pass(const char* name, const Remainder& job, Rule rule) {
    const Executor::Stage stage(executor_, name);
    const u32 work = std::max(job.graph.nodes, job.graph.list_size);
    const u32 blocks = std::min(most_blocks_, divide_up(work, DeviceTeam::kThreads));
    launch(flood_pass<Rule>, {blocks, DeviceTeam::kThreads, true}, executor_.stream(), job, state_,
           rule, schedule_, remainder_);
    hand_over_->enqueue(executor_.stream());  // NOLINT(bugprone-unchecked-optional-access)
  }

  void segment(const flood::Graph& graph, float k, int min_size, const LabelOutputs& outputs) {
    const MainRule main_rule{k};
    const SizeRule size_rule{u32(min_size)};
    run_pass("main pass", {Remainder::Pass::main, main_rule, size_rule, graph}, main_rule);
    run_pass("size pass", {Remainder::Pass::size, main_rule, size_rule, graph}, size_rule);
    const Executor::Stage stage(executor_, "numbering");
    enqueue_numbering(executor_, graph, state_, outputs);
  }

  Executor& executor_;
  flood::Schedule schedule_;
  u32 most_blocks_ = 1;
  Gaussian gaussian_;

  std::vector<flood::Grid> grids_;
  std::vector<i32*> outputs_;
  Buffer<flood::Grid> resident_grids_{Space::device};
  Buffer<i32*> resident_outputs_{Space::device};

  Buffer<u8> workspace_{Space::device};
  Capacity capacity_;
  Remainder* remainder_ = nullptr;
  u32* weights_ = nullptr;
  flood::State state_{};
  std::optional<HandOver> hand_over_;
};

}  // namespace

std::unique_ptr<Engine> make_gpu_engine(Executor& executor, const flood::Schedule& schedule) {
  return std::make_unique<GpuEngine>(executor, schedule);
}

}  // namespace felzen
