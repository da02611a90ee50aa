#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include <felzen/device.hpp>
#include <felzen/error.hpp>
#include <felzen/graph.hpp>
#include <felzen/image.hpp>
#include <felzen/options.hpp>

namespace felzen {

struct Hierarchy;  // In felzen/merge_tree.hpp.

struct Result {
  int segments = 0;
  /// The sample values that counted as 0 and 255.
  ValueRange range{};
  /// Empty, unless the samples span so little of their type's range that the result is probably
  /// not what was meant, or `merge_to` could not be met. It then gives the cause and the remedy.
  std::string warning;
};

/// Labels in host memory, with their owner.
struct Segmentation : Result {
  std::vector<std::int32_t> labels;
};

/// Milliseconds spent in one stage of the last call.
struct StageTime {
  const char* name;
  double ms;
};

/// Segments images and graphs. Labels count up in the order in which segments first appear, and
/// are the same on every device.
///
/// A segmenter keeps its workspace, so a call allocates nothing unless it is larger than those
/// before it or, on the CPU, busier. Use one segmenter per thread.
class Segmenter {
 public:
  explicit Segmenter(const Options& options = {}, const Placement& placement = {});
  Segmenter(Segmenter&&) noexcept;
  Segmenter& operator=(Segmenter&&) noexcept;
  ~Segmenter();

  const Options& options() const;
  void set_options(const Options& options);
  /// Never `automatic`.
  Device device() const;

  /// Each `segment` has the effect of `enqueue`, then `wait`.
  Segmentation segment(const ImageView& image);
  Result segment(const ImageView& image, const LabelView& labels, Stream stream = {});
  Result segment(const GraphView& graph, const LabelView& labels, Stream stream = {});
  std::span<const Result> segment(std::span<const ImageView> images,
                                  std::span<const LabelView> labels,
                                  std::span<const float> scales = {}, Stream stream = {});

  /// Segments, and then records every merge down to one region, so that any scale is a cheap cut.
  /// The way of merging is that of the options, or else greedy. `merge_to` and thresholds are
  /// unused.
  Hierarchy merge_tree(const ImageView& image, Stream stream = {});

  /// Queues a batch of images, of any sizes, on `stream`. Later work on that stream sees the
  /// labels. The pixels and labels must stay valid until then. On the CPU the work is done on
  /// return, and CUDA's copies from or to pageable host memory may block too. Since it
  /// cannot wait, a GPU goes without the hybrid finish, and is slow on contrived inputs.
  ///
  /// `scales` replaces `k` by several values that share the blur and the weights. Image i at
  /// scale s then has the labels and the result at `i * scales.size() + s`.
  void enqueue(std::span<const ImageView> images, std::span<const LabelView> labels,
               std::span<const float> scales = {}, Stream stream = {});
  /// Queues a graph. `labels` has one place per node; `sigma` and `connectivity` are unused.
  void enqueue(const GraphView& graph, const LabelView& labels, Stream stream = {});
  /// Blocks until the last `enqueue` is done, and throws for bad values that the GPU found in it.
  /// The results are valid until the next call.
  std::span<const Result> wait();

  /// Makes later calls record `stage_times`. On a GPU that adds a wait after each stage.
  void time_stages(bool enabled);
  std::span<const StageTime> stage_times() const;
  /// Bytes that FH and the copies of images and labels use on this segmenter's device. What other
  /// methods and merging hold is not counted.
  std::size_t workspace_bytes() const;

 private:
  class Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace felzen
