#include <felzen/regions.hpp>

#include <ranges>

#include "cuda/image/staging.hpp"
#include "cuda/regions/describer.hpp"
#include "cuda/regions/region_spread.hpp"

namespace felzen {
namespace {

auto for_each_image(std::span<const ImageView> images, std::span<const ConstLabelView> labels,
                    const auto& measure) {
  if (images.size() != labels.size()) throw InvalidInput("there must be one label array per image");
  return std::views::zip_transform(measure, images, labels) | std::ranges::to<std::vector>();
}

}  // namespace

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
  SpreadFinder spread{executor};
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
  const Source& source = impl_->images.stage(image);
  const RegionSums sums = impl_->summer.sum(source, impl_->stage(labels));
  RegionTable table = impl_->summer.table(sums);
  impl_->spread.complete(source, sums, table);
  return table;
}

std::vector<Adjacency> RegionAnalyzer::adjacency(const ConstLabelView& labels, Stream stream) {
  validate(labels);
  const Executor::Call call(impl_->executor, stream);
  const Executor::Stage stage(impl_->executor, "adjacency");
  return impl_->describer.borders({impl_->stage(labels), labels.width, labels.height});
}

BorderTable RegionAnalyzer::adjacency(const ImageView& image, const ConstLabelView& labels,
                                      Stream stream) {
  validate(image, labels);
  const Executor::Call call(impl_->executor, stream);
  const Executor::Stage stage(impl_->executor, "adjacency");
  const Source& source = impl_->images.stage(image);
  const LabelMap map{impl_->stage(labels), labels.width, labels.height};
  return impl_->spread.contrasts(source, map, impl_->summer.magnitude(source, map.labels));
}

std::vector<RegionTable> RegionAnalyzer::statistics(std::span<const ImageView> images,
                                                    std::span<const ConstLabelView> labels,
                                                    Stream stream) {
  return for_each_image(images, labels, [&](const ImageView& image, const ConstLabelView& own) {
    return statistics(image, own, stream);
  });
}

std::vector<BorderTable> RegionAnalyzer::adjacency(std::span<const ImageView> images,
                                                   std::span<const ConstLabelView> labels,
                                                   Stream stream) {
  return for_each_image(images, labels, [&](const ImageView& image, const ConstLabelView& own) {
    return adjacency(image, own, stream);
  });
}

}  // namespace felzen
