#include "host/api/pipeline.hpp"

#include <algorithm>
#include <utility>

#include <felzen/limits.hpp>
#include <felzen/methods.hpp>

#include "cuda/fh/gpu_engine.hpp"
#include "host/api/scale.hpp"
#include "host/api/value_range.hpp"
#include "host/base/text.hpp"
#include "host/fh/cpu_engine.hpp"
#include "host/methods/registry.hpp"

namespace felzen {
namespace {

void check_shapes(std::span<const ImageView> images, std::span<const LabelView> labels,
                  std::size_t scales) {
  if (labels.size() != images.size() * scales)
    throw InvalidInput("there must be one label array per image and scale");
  std::int64_t pixels = 0;
  for (std::size_t i = 0; i < labels.size(); ++i) {
    const ImageView& image = images[i / scales];
    validate(image, labels[i]);
    if (i % scales == 0) pixels += image.pixels();
  }
  if (pixels > kMaxPixels)
    throw InvalidInput("a batch must have at most " + to_text(kMaxPixels) + " pixels");
}

}  // namespace

std::unique_ptr<Engine> make_engine(Executor& executor) {
#if FELZEN_CUDA
  if (executor.on_gpu()) return make_gpu_engine(executor);
#endif
  return make_cpu_engine(executor);
}

Pipeline::Pipeline(Executor& executor, const Options& initial)
    : options(initial), executor_(executor), engine_(make_engine(executor)) {}

void Pipeline::enqueue(std::span<const ImageView> images, std::span<const LabelView> labels,
                       std::span<const float> scales, Stream stream, OnStall on_stall,
                       MergeTree* tree) {
  pending_ = Pending::nothing;
  engine_->on_stall(on_stall);
  set_scales(scales.empty() ? std::span(&options.k, 1) : scales);
  if (scales_.size() > 1 && method_info(options.method).scale != "k")
    throw InvalidInput("the method " + method_info(options.method).name +
                       " has no k to give several values");
  check_shapes(images, labels, scales_.size());
  if (images.empty()) return;
  const Executor::Call call(executor_, stream);
  images_.assign(images.begin(), images.end());
  stage_images(labels);
  // The CPU knows the findings by now, and need not segment what it will refuse.
  for (std::size_t i = 0; !executor_.on_gpu() && i < images.size(); ++i) range_of(i);
  run_method(tree);
  deliver(labels);
  pending_ = Pending::images;
}

void Pipeline::enqueue(const GraphView& graph, const LabelView& labels, Stream stream,
                       OnStall on_stall) {
  pending_ = Pending::nothing;
  engine_->on_stall(on_stall);
  if (graph.nodes < 1 || graph.nodes > kMaxPixels || std::ssize(graph.edges) > kMaxEdges)
    throw InvalidInput("a graph must have 1 to " + to_text(kMaxPixels) + " nodes and at most " +
                       to_text(kMaxEdges) + " edges");
  if (!std::holds_alternative<Fh>(options.method))
    throw InvalidInput("a graph takes the method fh");
  if (options.merges()) throw InvalidInput("merging takes an image, not a graph");
  if (labels.pixels() != graph.nodes) throw InvalidInput("there must be one label per node");
  const Executor::Call call(executor_, stream);
  std::span<const WeightedEdge> edges = graph.edges;
  if (!edges.empty())
    edges = {edge_staging_.input(edges.data(), edges.size(), graph.memory, "edges"), edges.size()};
  survey_.graph(graph.nodes, edges);
  if (!executor_.on_gpu()) check_edges();
  engine_->run({u32(graph.nodes), edges, label_staging_.stage({&labels, 1})[0], counts_.reserve(1)},
               options);
  deliver({&labels, 1});
  pending_ = Pending::graph;
}

std::span<const Result> Pipeline::results() {
  const Pending pending = std::exchange(pending_, Pending::nothing);
  results_.clear();
  if (pending == Pending::graph) {
    check_edges();
    results_.push_back({host_counts_[0], {}, {}});
  }
  for (std::size_t i = 0; pending == Pending::images && i < images_.size(); ++i) {
    const ValueRange range = range_of(i);
    for (std::size_t scale = 0; scale < scales_.size(); ++scale) {
      const int segments = host_counts_[results_.size()];
      results_.push_back({segments, range, range_warning(images_[i], survey_[i], segments)});
      if (results_.back().warning.empty())
        results_.back().warning = merging::missed_target(merge_target_, segments);
    }
  }
  return results_;
}

std::size_t Pipeline::workspace_bytes() const {
  return engine_->workspace_bytes() + image_staging_.bytes() + label_staging_.bytes();
}

Method& Pipeline::method() {
  std::unique_ptr<Method>& instance = methods_[options.method.index()];
  if (!instance) instance = make_method(options.method, {executor_, *engine_});
  return *instance;
}

void Pipeline::run_method(MergeTree* tree) {
  merge_target_ = 0;
  const auto has_markers = [](const ImageView& image) { return image.markers.data != nullptr; };
  if (!tree && !options.merges() && std::ranges::none_of(images_, has_markers)) {
    method().run(job_, options);
    return;
  }
  if (!merge_step_) merge_step_ = std::make_unique<merging::MergeStep>(executor_);
  if (tree) {
    *tree = merge_step_->grow_tree(method(), job_, options);
    return;
  }
  merge_step_->run(method(), job_, images_, options);
  merge_target_ = options.merge_to;
}

void Pipeline::set_scales(std::span<const float> scales) {
  scales_.clear();
  for (const float k : scales) {
    if (k != options.k) Options{.k = k}.validate();
    scales_.push_back(scale_of(k, options.convention));
  }
}

void Pipeline::stage_images(std::span<const LabelView> labels) {
  const Executor::Stage stage(executor_, "input");
  const std::vector<Source>& sources = with_presumed_ranges(image_staging_.stage(images_), images_);
  job_ = {sources, survey_.images(sources), scales_, label_staging_.stage(labels),
          counts_.reserve(labels.size())};
}

void Pipeline::deliver(std::span<const LabelView> labels) {
  const Executor::Stage stage(executor_, "output");
  executor_.copy(host_counts_.reserve(labels.size()), counts_.data(), labels.size());
  label_staging_.deliver(labels);
}

ValueRange Pipeline::range_of(std::size_t image) const {
  try {
    return checked_range(images_[image], survey_[image]);
  } catch (const InvalidInput& error) {
    if (images_.size() == 1) throw;
    throw InvalidInput("image " + to_text(image) + ": " + error.what());
  }
}

void Pipeline::check_edges() const {
  if (survey_[0].has_bad())
    throw InvalidInput("edge " + to_text(survey_[0].first_bad) +
                       " must join two of the graph's nodes, with a finite weight from 0");
}

}  // namespace felzen
