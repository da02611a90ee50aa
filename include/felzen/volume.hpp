// FH and SLIC in three dimensions. See docs/volumes.md.
#pragma once

#include <array>
#include <memory>

#include <felzen/regions.hpp>
#include <felzen/segmenter.hpp>

namespace felzen {

struct VolumeView {
  /// All slices as one image, each below the one before. Its labels are laid out likewise.
  ImageView slices;
  int depth = 1;
  /// The size of a voxel along z, y and x. Only their ratios matter.
  std::array<double, 3> spacing{1, 1, 1};
};

/// Labels count up by first appearance, and are the same on every device. Use one per thread.
class VolumeSegmenter {
 public:
  explicit VolumeSegmenter(const Placement& placement = {});
  VolumeSegmenter(VolumeSegmenter&&) noexcept;
  VolumeSegmenter& operator=(VolumeSegmenter&&) noexcept;
  ~VolumeSegmenter();

  Device device() const;
  /// The method is `Fh` or `Slic`, without merging. `neighbours`, 6 or 26, takes the place of
  /// `Options::connectivity`, and `sigma` counts the shortest side of a voxel. Waits for `stream`.
  Result segment(const VolumeView& volume, const Options& options, int neighbours,
                 const LabelView& labels, Stream stream = {});

 private:
  class Impl;
  std::unique_ptr<Impl> impl_;
};

/// A `Region`'s area then counts voxels, and its perimeter their faces.
struct VolumeTable : RegionTable {
  struct Depth {
    int z_min = 0;
    int z_max = 0;
    double centroid_z = 0;
  };
  std::vector<Depth> depths;  ///< For each region.
};

/// As `RegionAnalyzer`, for a volume and labels in host memory. `length` counts shared faces.
VolumeTable volume_statistics(const VolumeView& volume, const ConstLabelView& labels,
                              int threads = 0);
std::vector<Adjacency> volume_adjacency(const ConstLabelView& labels, int depth, int threads = 0);

}  // namespace felzen
