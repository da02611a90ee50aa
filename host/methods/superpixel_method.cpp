#include "host/methods/superpixel_method.hpp"

namespace felzen::features {

void SuperpixelMethod::segment_by(const Partitioner& partition, int superpixels,
                                  const MethodImage& image, const Options& options,
                                  const LabelTarget& target) {
  const PixelMap<Lab> lab = reader_.lab(image, options);
  const bool masked = image.shape.may_be_masked();
  superpixels_.run(lab, masked, {double(superpixels)}, {target.labels, target.count});
  const auto regions = u32(executor_.fetch(target.count));
  if (regions == 0) return;
  const LabelMap map{target.labels, lab.width, lab.height};
  const descriptors::Appearance appearance{lab, gabor_.run(lab, masked)};
  std::optional<Executor::Stage> stage(std::in_place, executor_, "features");
  Description leaves = describer_.describe(map, regions, appearance);
  stage.emplace(executor_, "partition");
  const Partition parts = partition(std::move(leaves));
  renumberer_.number_groups(map, executor_.send(parts_, parts.part_of), regions, target);
}

}  // namespace felzen::features
