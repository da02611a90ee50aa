// SLIC's k-means in (L, a, b, x, y), with one centre per cell of a grid.
#pragma once

#include "cuda/core/label_map.hpp"
#include "cuda/image/pixel_reader.hpp"

namespace felzen::slic {

struct CellGrid {
  int columns;
  int rows;
  float spacing;  ///< The papers' S, in pixels.

  /// About `cells` cells, as square as the image allows.
  static CellGrid fit(int width, int height, double cells);
  /// Of squared pixels, against squared steps of Lab.
  float spatial_weight(float compactness) const;
  FELZEN_HD u32 cells() const { return u32(columns) * u32(rows); }
};

struct Centre {
  float l;
  float a;
  float b;
  float x;
  float y;
};

class Clustering {
 public:
  explicit Clustering(Executor& executor);

  /// Each pixel's cluster, which is the number of a cell. Does not wait.
  LabelMap run(const PixelMap<Lab>& image, const CellGrid& grid, float compactness, int iterations);

 private:
  Executor& executor_;
  Buffer<Centre> centres_;
  Buffer<u64> sums_;
  Buffer<i32> clusters_;
};

}  // namespace felzen::slic
