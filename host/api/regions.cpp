#include <felzen/regions.hpp>

#include "cuda/image/staging.hpp"
#include "cuda/regions/describer.hpp"
#include "cuda/regions/region_sums.hpp"

namespace felzen {

class RegionAnalyzer::Impl {
 public:
  explicit Impl(const Placement& placement) : executor(placement) {}

  const i32* stage(const ConstLabelView& view) {
    return labels.input(view.data, view.pixels(), view.memory, "labels");
  }

  Executor executor;
  ImageStaging images{executor};
  ArrayStaging<i32> labels{executor};
  RegionSummer summer{executor};
  Describer describer{executor};
};

RegionAnalyzer::RegionAnalyzer(const Placement& placement)
    : impl_(std::make_unique<Impl>(placement)) {}
RegionAnalyzer::RegionAnalyzer(RegionAnalyzer&&) noexcept = default;
RegionAnalyzer& RegionAnalyzer::operator=(RegionAnalyzer&&) noexcept = default;
RegionAnalyzer::~RegionAnalyzer() = default;

RegionTable RegionAnalyzer::statistics(const ImageView& image, const ConstLabelView& labels,
                                       Stream stream) {
  validate(image, labels);
  const Executor::Call call(impl_->executor, stream);
  const Executor::Stage stage(impl_->executor, "statistics");
  return impl_->summer.table(impl_->summer.sum(impl_->images.stage(image), impl_->stage(labels)));
}

std::vector<Adjacency> RegionAnalyzer::adjacency(const ConstLabelView& labels, Stream stream) {
  validate(labels);
  const Executor::Call call(impl_->executor, stream);
  const Executor::Stage stage(impl_->executor, "adjacency");
  return impl_->describer.borders({impl_->stage(labels), labels.width, labels.height});
}

}  // namespace felzen
