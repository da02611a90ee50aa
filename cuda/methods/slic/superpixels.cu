#include "cuda/methods/slic/superpixels.hpp"

#include <algorithm>

#include "cuda/primitives/tally.cuh"
#include "cuda/runtime/for_each.cuh"

namespace felzen::slic {
namespace {

struct CountUnmasked {
  PixelMap<Lab> image;
  Tally<u32> tally;

  FELZEN_HD void operator()(int y, int begin, int end) const {
    u32 count = 0;
    for (int x = begin; x < end; ++x) count += !image.row(y)[x].masked();
    tally.add(0, count);
  }
};

struct KeepChannels {
  const Rgb* from;
  Lab* to;

  FELZEN_HD void operator()(std::size_t i) const {
    const auto steps = [&](int c) { return u32(from[i].channel(c) * int(Lab::kStepsPerUnit)); };
    to[i].bits = from[i].masked() ? Lab::kMasked : steps(0) | steps(1) << 10 | steps(2) << 20;
  }
};

}  // namespace

Superpixels::Superpixels(Executor& executor)
    : executor_(executor),
      clustering_(executor),
      fragments_(executor),
      joiner_(executor),
      renumberer_(executor),
      unmasked_(executor.space()),
      unconverted_(executor.space()) {}

PixelMap<Lab> Superpixels::unconverted(const PixelMap<Rgb>& image) {
  for_each(executor_, image.pixels(),
           KeepChannels{image.data, unconverted_.reserve(image.pixels())});
  return {unconverted_.data(), image.width, image.height};
}

u32 Superpixels::count_unmasked(const PixelMap<Lab>& image) {
  const auto tally = Tally<u32>::cleared(executor_, unmasked_, 1);
  for_each_span(executor_, image.width, image.height, 64, CountUnmasked{image, tally});
  return executor_.fetch(tally.sums);
}

void Superpixels::run(const PixelMap<Lab>& image, bool may_be_masked, const Settings& settings,
                      const LabelTarget& target) {
  const u32 unmasked = may_be_masked ? count_unmasked(image) : image.pixels();
  // The grid covers the whole image, so closely that `segments` cells are unmasked.
  const double cells = unmasked ? settings.segments * image.pixels() / unmasked : 1;
  const CellGrid grid = CellGrid::fit(image.width, image.height, cells);
  const LabelMap clusters = clustering_.run(image, grid, settings.compactness, settings.iterations);
  const bool sized = settings.connected && settings.min_size_factor;
  const bool cut = settings.join_surplus && unmasked < image.pixels();
  const LabelTarget first{target.labels, target.count, sized || cut ? 0 : target.start_label};
  // As in scikit-image, the factor goes by the number of centres, which the grid has rounded.
  const double mean_area = double(image.pixels()) / grid.cells();
  const auto least_area = u32(std::min(settings.min_size_factor.value_or(0) * mean_area, 1e9));
  const u32 largest_fragment =
      sized ? std::max(least_area, 1u) - 1 : u32(unmasked / (4 * settings.segments));
  if (settings.connected)
    fragments_.run(clusters, grid.cells(), may_be_masked, largest_fragment, first);
  else
    renumberer_.number(clusters.labels, image.pixels(), grid.cells(), first);

  const Joiner::Job job{image, grid.spatial_weight(settings.compactness), first.labels,
                        first.count};
  if (sized) joiner_.join_small(job, least_area);
  if (cut) joiner_.join_surplus(job, settings.segments);
  if (first.start_label != target.start_label)
    renumberer_.number(target.labels, image.pixels(), image.pixels(), target);
}

}  // namespace felzen::slic
