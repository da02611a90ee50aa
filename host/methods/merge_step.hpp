#pragma once

#include "cuda/image/staging.hpp"
#include "cuda/primitives/renumbering.hpp"
#include "cuda/regions/describer.hpp"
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

 private:
  void merge(const MethodImage& image, const ImageView& view, const Settings& settings,
             const LabelTarget& target);
  std::vector<i32> labels_of(const LabelMap& map, u32 regions, const MethodImage& image,
                             const ImageView& view, const Settings& settings);
  std::vector<Marker> marked_regions(const LabelMap& map, u32 regions, const ImageView& view);

  Executor& executor_;
  PixelReader reader_;
  Describer describer_;
  Renumberer renumberer_;
  ImageStaging marker_staging_;
  Buffer<i32> table_;
};

}  // namespace felzen::merging
