#include <felzen/segmenter.hpp>

#include <utility>

#include "host/api/pipeline.hpp"

namespace felzen {

class Segmenter::Impl {
 public:
  Impl(const Options& options, const Placement& placement)
      : executor(placement), pipeline(executor, options) {}

  Executor executor;
  Pipeline pipeline;
};

Segmenter::Segmenter(const Options& options, const Placement& placement) {
  options.validate();
  impl_ = std::make_unique<Impl>(options, placement);
}

Segmenter::Segmenter(Segmenter&&) noexcept = default;
Segmenter& Segmenter::operator=(Segmenter&&) noexcept = default;
Segmenter::~Segmenter() = default;

const Options& Segmenter::options() const { return impl_->pipeline.options; }

void Segmenter::set_options(const Options& options) {
  options.validate();
  impl_->pipeline.options = options;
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
  Pipeline& pipeline = impl_->pipeline;
  pipeline.complete([&](OnStall policy) { pipeline.enqueue(graph, labels, stream, policy); });
  return pipeline.results().front();
}

std::span<const Result> Segmenter::segment(std::span<const ImageView> images,
                                           std::span<const LabelView> labels,
                                           std::span<const float> scales, Stream stream) {
  Pipeline& pipeline = impl_->pipeline;
  pipeline.complete(
      [&](OnStall policy) { pipeline.enqueue(images, labels, scales, stream, policy); });
  return pipeline.results();
}

Hierarchy Segmenter::merge_tree(const ImageView& image, Stream stream) {
  validate(image);
  if (image.markers.data) throw InvalidInput("a merge tree cannot go with markers");
  Hierarchy whole{{}, image.width, image.height, options().start_label};
  whole.leaves.resize(image.pixels());
  const LabelView leaves{whole.leaves.data(), image.width, image.height};
  Pipeline& pipeline = impl_->pipeline;
  pipeline.complete([&](OnStall policy) {
    pipeline.enqueue({&image, 1}, {&leaves, 1}, {}, stream, policy, &whole.tree);
  });
  static_cast<Result&>(whole) = pipeline.results().front();
  return whole;
}

void Segmenter::enqueue(std::span<const ImageView> images, std::span<const LabelView> labels,
                        std::span<const float> scales, Stream stream) {
  impl_->pipeline.enqueue(images, labels, scales, stream, OnStall::keep_flooding);
}

void Segmenter::enqueue(const GraphView& graph, const LabelView& labels, Stream stream) {
  impl_->pipeline.enqueue(graph, labels, stream, OnStall::keep_flooding);
}

std::span<const Result> Segmenter::wait() {
  impl_->executor.wait();
  return impl_->pipeline.results();
}

void Segmenter::time_stages(bool enabled) { impl_->executor.time_stages(enabled); }
std::span<const StageTime> Segmenter::stage_times() const { return impl_->executor.stage_times(); }
std::size_t Segmenter::workspace_bytes() const { return impl_->pipeline.workspace_bytes(); }

}  // namespace felzen
