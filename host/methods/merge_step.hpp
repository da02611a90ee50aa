#pragma once

#include "cuda/image/staging.hpp"
#include "cuda/primitives/renumbering.hpp"
#include "cuda/regions/describer.hpp"
#include "host/graph/merging/msrm.hpp"
#include "host/graph/merging/object_merger.hpp"
#include "host/methods/merge_settings.hpp"
#include "host/methods/method.hpp"

namespace felzen::merging {

/// Runs any method, and merges its segments. Pixels are summed and painted on the executor's
/// device; the rules run on the host, over the region graph.
class MergeStep {
 public:
  explicit MergeStep(Executor& executor);

  /// `images` are the job's, for their markers. Waits.
  void run(Method& method, const ImageJob& job, std::span<const ImageView> images,
           const Options& options);
  /// Leaves the labels of the job's one image as the method numbers them from 0. Waits.
  MergeTree grow_tree(Method& method, const ImageJob& job, const Options& options);

 private:
  void merge(const MethodImage& image, const ImageView& view, const Settings& settings,
             const LabelTarget& target);
  std::vector<i32> labels_of(const LabelMap& map, u32 regions, const MethodImage& image,
                             const ImageView& view, const Settings& settings);
  MergeTree grow(const LabelMap& map, u32 regions, const MethodImage& image,
                 const Settings& settings);
  std::pair<Description, Similarity> for_msrm(const LabelMap& map, u32 regions,
                                              const MethodImage& image, Descriptor descriptor);
  std::vector<Marker> marked_regions(const LabelMap& map, u32 regions, const ImageView& view);

  Executor& executor_;
  PixelReader reader_;
  Describer describer_;
  ObjectMerger object_merger_{executor_, describer_};
  Renumberer renumberer_;
  ImageStaging marker_staging_;
  Buffer<i32> table_;
};

}  // namespace felzen::merging
