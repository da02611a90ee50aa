#pragma once

#include <array>
#include <memory>
#include <span>
#include <vector>

#include <felzen/segmenter.hpp>

#include "cuda/fh/engine.hpp"
#include "cuda/image/staging.hpp"
#include "cuda/image/survey.hpp"
#include "host/methods/merge_step.hpp"
#include "host/methods/method.hpp"

namespace felzen {

/// FH for the executor's device.
std::unique_ptr<Engine> make_engine(Executor& executor);

/// Takes a caller's images or graph through staging, a method and merging to the caller's labels.
/// `Segmenter` and `VideoSegmenter` differ in what else they queue before they wait.
class Pipeline {
 public:
  Pipeline(Executor& executor, const Options& initial);

  /// With `tree`, the one image's labels are left unmerged, as the leaves of that.
  void enqueue(std::span<const ImageView> images, std::span<const LabelView> labels,
               std::span<const float> scales, Stream stream, OnStall on_stall,
               MergeTree* tree = nullptr);
  void enqueue(const GraphView& graph, const LabelView& labels, Stream stream, OnStall on_stall);

  /// Calls `enqueue_with(on_stall)` and waits, once more if flooding stalled. An error may come
  /// from the wrong labels that a stall leaves.
  template <class Enqueue>
  void complete(const Enqueue& enqueue_with) {
    try {
      enqueue_with(OnStall::give_up);
      executor_.wait();
    } catch (const Error&) {
      executor_.wait();
      if (!gave_up()) throw;
    }
    if (!gave_up()) return;
    enqueue_with(OnStall::hand_over);
    executor_.wait();
  }
  bool gave_up() const { return engine_->gave_up(); }
  /// After a wait. Throws for bad values that the GPU found.
  std::span<const Result> results();

  /// The last images, as stages see them.
  const ImageJob& job() const { return job_; }
  std::size_t workspace_bytes() const;

  Options options;

 private:
  enum class Pending { nothing, images, graph };

  Method& method();
  void run_method(MergeTree* tree);
  void set_scales(std::span<const float> scales);
  void stage_images(std::span<const LabelView> labels);
  void deliver(std::span<const LabelView> labels);
  ValueRange range_of(std::size_t image) const;
  void check_edges() const;

  Executor& executor_;
  std::unique_ptr<Engine> engine_;
  std::array<std::unique_ptr<Method>, std::variant_size_v<AnyMethod>> methods_;
  std::unique_ptr<merging::MergeStep> merge_step_;
  ImageStaging image_staging_{executor_};
  ArrayStaging<WeightedEdge> edge_staging_{executor_};
  LabelStaging label_staging_{executor_};
  Survey survey_{executor_};
  Buffer<i32> counts_{executor_.space()};
  Buffer<i32> host_counts_{executor_.result_space()};

  Pending pending_ = Pending::nothing;
  ImageJob job_{};
  int merge_target_ = 0;
  std::vector<ImageView> images_;
  std::vector<float> scales_;
  std::vector<Result> results_;
};

}  // namespace felzen
