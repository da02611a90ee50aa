// Tables about the segments of a label image.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include <felzen/device.hpp>
#include <felzen/image.hpp>

namespace felzen {

struct Region {
  std::int32_t label = 0;
  std::int64_t area = 0;
  /// The bounding box, with both ends inside it.
  int x_min = 0;
  int y_min = 0;
  int x_max = 0;
  int y_max = 0;
  /// Pixel centres are at whole numbers.
  double centroid_x = 0;
  double centroid_y = 0;
  /// The sides of its pixels that it does not share with itself, the image's edge included.
  std::int64_t perimeter = 0;

  bool operator==(const Region&) const = default;
};

struct RegionTable {
  std::vector<Region> regions;  ///< By ascending label.
  int channels = 0;
  /// `channels` per region, in the samples' own units, in R, G, B order, without alpha.
  std::vector<double> means;
  /// These are laid out likewise. The standard deviation divides by the area, as NumPy's does.
  std::vector<double> deviations{};
  std::vector<double> minima{};
  std::vector<double> maxima{};

  bool operator==(const RegionTable&) const = default;
};

/// Two segments that touch, with `a < b`. `length` counts their pairs of 4-neighbours.
struct Adjacency {
  std::int32_t a = 0;
  std::int32_t b = 0;
  std::int64_t length = 0;

  bool operator==(const Adjacency&) const = default;
};

struct BorderTable {
  std::vector<Adjacency> pairs;
  /// For each pair, the mean Euclidean distance between 4-neighbours across its border, in the
  /// samples' own units.
  std::vector<double> contrasts;

  bool operator==(const BorderTable&) const = default;
};

/// Measures labels on the device that holds them. Sums are kept in integers, so the tables are
/// the same on every device. Negative labels are left out. Calls wait for `stream`.
class RegionAnalyzer {
 public:
  explicit RegionAnalyzer(const Placement& placement = {});
  RegionAnalyzer(RegionAnalyzer&&) noexcept;
  RegionAnalyzer& operator=(RegionAnalyzer&&) noexcept;
  ~RegionAnalyzer();

  /// Labels need not be consecutive. The image's masked pixels are left out.
  RegionTable statistics(const ImageView& image, const ConstLabelView& labels, Stream stream = {});
  /// Sorted by `a`, then `b`.
  std::vector<Adjacency> adjacency(const ConstLabelView& labels, Stream stream = {});
  /// With contrasts. The image's masked pixels are left out.
  BorderTable adjacency(const ImageView& image, const ConstLabelView& labels, Stream stream = {});

  /// A table for each image of a batch, whose sizes may differ.
  std::vector<RegionTable> statistics(std::span<const ImageView> images,
                                      std::span<const ConstLabelView> labels, Stream stream = {});
  std::vector<BorderTable> adjacency(std::span<const ImageView> images,
                                     std::span<const ConstLabelView> labels, Stream stream = {});

 private:
  class Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace felzen
