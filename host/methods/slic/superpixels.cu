#include "host/methods/slic/superpixels.hpp"

#include "cuda/executor/for_each.cuh"
#include "cuda/stages/tally.cuh"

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

}  // namespace

Superpixels::Superpixels(Executor& executor)
    : executor_(executor),
      clustering_(executor),
      fragments_(executor),
      unmasked_(executor.space()) {}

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
  fragments_.run(clustering_.run(image, grid, settings.compactness, settings.iterations),
                 grid.cells(), may_be_masked, u32(unmasked / (4 * settings.segments)), target);
}

}  // namespace felzen::slic
