#include <climits>

#include <felzen/reference.hpp>
#include <felzen/volume.hpp>

#include "cuda/methods/volume/faces.hpp"
#include "host/api/volume_depth.hpp"

namespace felzen {
namespace {

void check_slices(const ConstLabelView& labels, int depth) {
  validate(labels);
  if (!labels.data || labels.memory != Memory::host)
    throw InvalidInput("a volume's tables need labels in host memory");
  check_depth(labels.height, depth);
}

}  // namespace

// Measured as one tall image, a volume has the right values and the right x. The rest is redone.
VolumeTable volume_statistics(const VolumeView& volume, const ConstLabelView& labels, int threads) {
  check_slices(labels, volume.depth);
  VolumeTable table{RegionAnalyzer({Device::cpu(), threads}).statistics(volume.slices, labels), {}};
  const int height = labels.height / volume.depth;
  for (Region& region : table.regions) {
    table.depths.push_back({region.y_min / height, region.y_max / height});
    region = {region.label,      region.area, region.x_min,   INT_MAX, region.x_max, 0,
              region.centroid_x, 0,           6 * region.area};
  }
  const bool masked = volume.slices.alpha || volume.slices.mask.data;
  const auto label = [&](int x, int row) {
    if (masked && reference::is_masked(volume.slices, x, row)) return kMaskedLabel;
    return labels.data[std::size_t(row) * labels.width + x];
  };
  for (int row = 0; row < labels.height; ++row) {
    const int y = row % height;
    const int z = row / height;
    for (int x = 0; x < labels.width;) {
      const int start = x;
      const i32 own = label(x, row);
      int joins = -1;
      for (; x < labels.width && label(x, row) == own; ++x)
        joins += 1 + (y > 0 && label(x, row - 1) == own) + (z > 0 && label(x, row - height) == own);
      if (own < 0) continue;
      const auto region = std::ranges::lower_bound(table.regions, own, {}, &Region::label);
      region->y_min = std::min(region->y_min, y);
      region->y_max = std::max(region->y_max, y);
      region->centroid_y += double(y) * (x - start);
      region->perimeter -= 2 * i64{joins};
      table.depths[region - table.regions.begin()].centroid_z += double(z) * (x - start);
    }
  }
  for (std::size_t i = 0; i < table.regions.size(); ++i) {
    table.regions[i].centroid_y /= double(table.regions[i].area);
    table.depths[i].centroid_z /= double(table.regions[i].area);
  }
  return table;
}

std::vector<Adjacency> volume_adjacency(const ConstLabelView& labels, int depth, int threads) {
  check_slices(labels, depth);
  Executor executor({Device::cpu(), threads});
  return volume::shared_faces(executor, {labels.data, labels.width, labels.height}, depth);
}

}  // namespace felzen
