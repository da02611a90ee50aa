#include "host/fh/cpu_engine.hpp"

#include <algorithm>
#include <atomic>
#include <numeric>
#include <optional>
#include <vector>

#include "cuda/image/gaussian.hpp"
#include "host/fh/banded_sweep.hpp"
#include "host/fh/tile_merger.hpp"

namespace felzen {
namespace {

/// Segments one image or graph at a time, on the threads that it is given.
class Worker {
 public:
  /// `executor` receives the stage times, and is null when workers run side by side.
  void segment(const ImageJob& job, std::size_t image, const Options& options, const Blur& blur,
               ThreadPool& pool, Executor* executor) {
    const Source& source = job.calibrated[image];
    const std::size_t scales = job.scales.size();
    const std::span<i32* const> labels = job.labels.subspan(image * scales, scales);
    const auto [least, greatest] = std::ranges::minmax(job.scales);
    in_stage(executor, "tiles", [&] {
      merge_tiles(source, blur, options.connectivity / 2, {least, greatest}, pool, labels.back());
    });
    for (std::size_t scale = 0; scale < scales; ++scale) {
      sweep(source.pixels(), scale + 1 < scales, job.scales[scale], options.min_size, pool,
            executor);
      in_stage(executor, "numbering", [&] {
        forest_.number(graph_.first_items(), labels.back(), source.pixels(),
                       {labels[scale], &job.counts[image * scales + scale], options.start_label},
                       pool);
      });
    }
  }

  void segment(const GraphJob& job, const Options& options, Executor& executor) {
    graph_.reset(job.nodes, job.edges.size());
    graph_.add_nodes(job.nodes);
    for (u32 node = 0; node < job.nodes; ++node)
      graph_.nodes()[node] = Node::root(job.sizes ? job.sizes[node] : 1);
    graph_.add_edges(job.edges.size());
    const std::span<Edge> edges = graph_.edges();
    for (std::size_t i = 0; i < edges.size(); ++i) edges[i] = keyed(job.edges[i], u32(i));
    const std::span<Edge> swept = job.keyed_edges.empty() ? edges : job.keyed_edges;
    sweep_.prepare(swept, swept.size(), executor.pool());
    sweep(job.nodes, false, options.k, options.min_size, executor.pool(), &executor);
    std::iota(job.labels, job.labels + job.nodes, 0);
    std::copy_n(job.labels, job.nodes, graph_.add_first_items(0, job.nodes).items);
    forest_.number(graph_.first_items(), job.labels, job.nodes,
                   {job.labels, job.count, options.start_label}, executor.pool());
  }

  std::size_t bytes() const {
    std::size_t total = rows_.bytes() + graph_.bytes_touched() + sweep_.bytes() + forest_.bytes();
    for (const TileMerger& merger : mergers_) total += merger.bytes();
    return total;
  }

 private:
  template <class Work>
  static void in_stage(Executor* executor, const char* name, const Work& work) {
    std::optional<Executor::Stage> stage;
    if (executor) stage.emplace(*executor, name);
    work();
  }

  void merge_tiles(const Source& source, const Blur& blur, int directions, Scales scales,
                   ThreadPool& pool, i32* node_of) {
    const Tiling tiling(source.width, source.height);
    const std::size_t most_edges = std::size_t{source.pixels()} * directions;
    rows_.prepare(source, blur, pool);
    graph_.reset(source.pixels(), most_edges);
    const std::size_t at_once = std::min<std::size_t>(pool.threads(), tiling.count());
    mergers_.resize(std::max(mergers_.size(), at_once));
    for (TileMerger& merger : mergers_) merger.prepare(blur);
    leaving_.resize(tiling.count());
    std::atomic<std::size_t> next_tile = 0;
    pool.run(at_once, [&](std::size_t merger, int /*worker*/) {
      for (std::size_t tile = next_tile++; tile < tiling.count(); tile = next_tile++)
        leaving_[tile] =
            mergers_[merger].merge(rows_, tiling[tile], directions, scales, graph_, node_of);
    });
    pool.run(tiling.count(), [&](std::size_t tile, int /*worker*/) {
      const auto [first, count] = leaving_[tile];
      for (Edge& edge : graph_.edges().subspan(first, count)) edge.b = u32(node_of[edge.b]);
    });
    sweep_.prepare(graph_.edges(), most_edges, pool);
  }

  void sweep(u32 most_nodes, bool again_later, float k, u32 min_size, ThreadPool& pool,
             Executor* executor) {
    in_stage(executor, "main pass", [&] {
      forest_.start(graph_.nodes(), again_later, most_nodes, MainRule{k}, pool);
      sweep_.main_pass(forest_, MainRule{k}, pool);
    });
    in_stage(executor, "size pass", [&] { sweep_.size_pass(forest_, SizeRule{min_size}, pool); });
  }

  RowBlur rows_;
  std::vector<TileMerger> mergers_;
  std::vector<EdgeRange> leaving_;
  ComponentGraph graph_;
  BandedSweep sweep_;
  SweepForest forest_;
};

class CpuEngine final : public Engine {
 public:
  explicit CpuEngine(Executor& executor)
      : executor_(executor), gaussian_(executor), workers_(executor.pool().threads()) {}

  void run(const ImageJob& job, const Options& options) override {
    const Blur blur = gaussian_.prepare(options.sigma, options.convention);
    ThreadPool& pool = executor_.pool();
    u64 total = 0;
    for (const Source& source : job.sources) total += source.pixels();
    // An image per thread has no serial part, but one that is over a thread's share of the batch
    // would keep the others waiting.
    const auto takes_all_threads = [&](std::size_t image) {
      return pool.threads() == 1 || u64{job.sources[image].pixels()} * pool.threads() > total;
    };
    for (std::size_t image = 0; image < job.sources.size(); ++image)
      if (takes_all_threads(image))
        workers_[0].segment(job, image, options, blur, pool, &executor_);
    pool.run(job.sources.size(), [&](std::size_t image, int worker) {
      ThreadPool alone;
      if (!takes_all_threads(image))
        workers_[worker].segment(job, image, options, blur, alone, nullptr);
    });
  }

  void run(const GraphJob& job, const Options& options) override {
    workers_[0].segment(job, options, executor_);
  }

  std::size_t workspace_bytes() const override {
    std::size_t total = 0;
    for (const Worker& worker : workers_) total += worker.bytes();
    return total;
  }

 private:
  Executor& executor_;
  Gaussian gaussian_;
  std::vector<Worker> workers_;
};

}  // namespace

std::unique_ptr<Engine> make_cpu_engine(Executor& executor) {
  return std::make_unique<CpuEngine>(executor);
}

}  // namespace felzen
