#include <felzen/segmenter.hpp>

#include <algorithm>
#include <map>
#include <utility>

#include <felzen/limits.hpp>
#include <felzen/methods.hpp>

#include "cuda/engine/gpu_engine.hpp"
#include "cuda/stages/staging.hpp"
#include "cuda/stages/survey.hpp"
#include "host/api/value_range.hpp"
#include "host/methods/merging/merge_step.hpp"
#include "host/methods/registry.hpp"
#include "host/methods/text.hpp"
#include "host/reference/cpu_engine.hpp"

namespace felzen {
namespace {

std::unique_ptr<Engine> make_engine(Executor& executor) {
#if FELZEN_CUDA
  if (executor.on_gpu()) return make_gpu_engine(executor);
#endif
  return make_cpu_engine(executor);
}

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

class Segmenter::Impl {
 public:
  Impl(Options initial, const Placement& placement)
      : options(std::move(initial)), executor(placement) {}

  void enqueue(std::span<const ImageView> images, std::span<const LabelView> labels,
               std::span<const float> scales, Stream stream) {
    pending_ = Pending::nothing;
    set_scales(scales.empty() ? std::span(&options.k, 1) : scales);
    if (scales_.size() > 1 && method_info(options.method).scale != "k")
      throw InvalidInput("the method " + options.method + " has no k to give several values");
    check_shapes(images, labels, scales_.size());
    if (images.empty()) return;
    const Executor::Call call(executor, stream);
    images_.assign(images.begin(), images.end());
    const ImageJob job = stage_images(labels);
    // The CPU knows the findings by now, and need not segment what it will refuse.
    for (std::size_t i = 0; !executor.on_gpu() && i < images.size(); ++i) range_of(i);
    run_method(job);
    deliver(labels);
    pending_ = Pending::images;
  }

  void enqueue(const GraphView& graph, const LabelView& labels, Stream stream) {
    pending_ = Pending::nothing;
    if (graph.nodes < 1 || graph.nodes > kMaxPixels || std::ssize(graph.edges) > kMaxEdges)
      throw InvalidInput("a graph must have 1 to " + to_text(kMaxPixels) + " nodes and at most " +
                         to_text(kMaxEdges) + " edges");
    if (options.method != "fh") throw InvalidInput("a graph takes the method fh");
    if (merging::wanted(options)) throw InvalidInput("merging takes an image, not a graph");
    if (labels.pixels() != graph.nodes) throw InvalidInput("there must be one label per node");
    const Executor::Call call(executor, stream);
    std::span<const WeightedEdge> edges = graph.edges;
    if (!edges.empty())
      edges = {edge_staging_.input(edges.data(), edges.size(), graph.memory, "edges"),
               edges.size()};
    survey_.graph(graph.nodes, edges);
    if (!executor.on_gpu()) check_edges();
    engine_->run(
        {u32(graph.nodes), edges, label_staging_.stage({&labels, 1})[0], counts_.reserve(1)},
        options);
    deliver({&labels, 1});
    pending_ = Pending::graph;
  }

  std::span<const Result> wait() {
    executor.wait();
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

  std::size_t workspace_bytes() const {
    return engine_->workspace_bytes() + image_staging_.bytes() + label_staging_.bytes();
  }

  Options options;
  Executor executor;

 private:
  enum class Pending { nothing, images, graph };

  Method& method() {
    std::unique_ptr<Method>& instance = methods_[options.method];
    if (!instance) instance = make_method(options.method, {executor, *engine_});
    return *instance;
  }

  void run_method(const ImageJob& job) {
    merge_target_ = 0;
    const auto has_markers = [](const ImageView& image) { return image.markers.data != nullptr; };
    if (!merging::wanted(options) && std::ranges::none_of(images_, has_markers)) {
      method().run(job, options);
      return;
    }
    if (!merge_step_) merge_step_ = std::make_unique<merging::MergeStep>(executor);
    merge_step_->run(method(), job, images_, options);
    merge_target_ = int(options.parameter("merge_to").number);
  }

  void set_scales(std::span<const float> scales) {
    scales_.clear();
    for (const float k : scales) {
      Options{.k = k}.validate();
      // scikit-image compares strictly, so that at 0 not even equal pixels join.
      scales_.push_back(k == 0 && options.convention == Convention::scikit_image ? -1 : k);
    }
  }

  ImageJob stage_images(std::span<const LabelView> labels) {
    const Executor::Stage stage(executor, "input");
    const std::vector<Source>& sources =
        with_presumed_ranges(image_staging_.stage(images_), images_);
    return {sources, survey_.images(sources), scales_, label_staging_.stage(labels),
            counts_.reserve(labels.size())};
  }

  void deliver(std::span<const LabelView> labels) {
    const Executor::Stage stage(executor, "output");
    executor.copy(host_counts_.reserve(labels.size()), counts_.data(), labels.size());
    label_staging_.deliver(labels);
  }

  ValueRange range_of(std::size_t image) const {
    try {
      return checked_range(images_[image], survey_[image]);
    } catch (const InvalidInput& error) {
      if (images_.size() == 1) throw;
      throw InvalidInput("image " + to_text(image) + ": " + error.what());
    }
  }

  void check_edges() const {
    if (survey_[0].has_bad())
      throw InvalidInput("edge " + to_text(survey_[0].first_bad) +
                         " must join two of the graph's nodes, with a finite weight from 0");
  }

  std::unique_ptr<Engine> engine_ = make_engine(executor);
  std::map<std::string, std::unique_ptr<Method>> methods_;
  std::unique_ptr<merging::MergeStep> merge_step_;
  ImageStaging image_staging_{executor};
  ArrayStaging<WeightedEdge> edge_staging_{executor};
  LabelStaging label_staging_{executor};
  Survey survey_{executor};
  Buffer<i32> counts_{executor.space()};
  Buffer<i32> host_counts_{executor.result_space()};

  Pending pending_ = Pending::nothing;
  int merge_target_ = 0;
  std::vector<ImageView> images_;
  std::vector<float> scales_;
  std::vector<Result> results_;
};

Segmenter::Segmenter(const Options& options, const Placement& placement) {
  options.validate();
  impl_ = std::make_unique<Impl>(options, placement);
}

Segmenter::Segmenter(Segmenter&&) noexcept = default;
Segmenter& Segmenter::operator=(Segmenter&&) noexcept = default;
Segmenter::~Segmenter() = default;

const Options& Segmenter::options() const { return impl_->options; }

void Segmenter::set_options(const Options& options) {
  options.validate();
  impl_->options = options;
}

Device Segmenter::device() const { return impl_->executor.device(); }

Segmentation Segmenter::segment(const ImageView& image) {
  validate(image);
  std::vector<std::int32_t> labels(image.pixels());
  Result result = segment(image, {labels.data(), image.width, image.height});
  return {std::move(result), std::move(labels)};
}

Result Segmenter::segment(const ImageView& image, const LabelView& labels, Stream stream) {
  return segment({&image, 1}, {&labels, 1}, {}, stream).front();
}

Result Segmenter::segment(const GraphView& graph, const LabelView& labels, Stream stream) {
  enqueue(graph, labels, stream);
  return wait().front();
}

std::span<const Result> Segmenter::segment(std::span<const ImageView> images,
                                           std::span<const LabelView> labels,
                                           std::span<const float> scales, Stream stream) {
  enqueue(images, labels, scales, stream);
  return wait();
}

void Segmenter::enqueue(std::span<const ImageView> images, std::span<const LabelView> labels,
                        std::span<const float> scales, Stream stream) {
  impl_->enqueue(images, labels, scales, stream);
}

void Segmenter::enqueue(const GraphView& graph, const LabelView& labels, Stream stream) {
  impl_->enqueue(graph, labels, stream);
}

std::span<const Result> Segmenter::wait() { return impl_->wait(); }
void Segmenter::time_stages(bool enabled) { impl_->executor.time_stages(enabled); }
std::span<const StageTime> Segmenter::stage_times() const { return impl_->executor.stage_times(); }
std::size_t Segmenter::workspace_bytes() const { return impl_->workspace_bytes(); }

}  // namespace felzen
