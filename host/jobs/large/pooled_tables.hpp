#pragma once

#include <felzen/regions.hpp>

namespace felzen::jobs {

/// The tables of an image that comes some rows at a time. Its labels are consecutive.
class PooledTables {
 public:
  PooledTables(int segments, int start_label, int channels, bool with_borders, int threads);

  /// An estimate for a photograph.
  static double bytes_needed(int segments, int channels, bool with_borders);

  /// Except at the top of the image, the first row of both is the last of the call before.
  void add(const ImageView& image, const ConstLabelView& labels, int top);
  /// After all rows.
  void finish();

  RegionTable regions;
  BorderTable borders;

 private:
  void add_regions(const RegionTable& part, int top);
  void add_borders(const BorderTable& part, int times);

  struct Border {
    Adjacency pair;
    double steps;
  };

  int start_label_;
  bool with_borders_;
  RegionAnalyzer analyzer_;
  std::vector<Border> pieces_;
};

}  // namespace felzen::jobs
