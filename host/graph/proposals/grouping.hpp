// One hierarchy of selective search (Uijlings, van de Sande, Gevers and Smeulders, 2013).
#pragma once

#include <vector>

#include "cuda/regions/description.hpp"

namespace felzen::proposals {

/// Which similarities are added up.
struct Strategy {
  bool colour;
  bool texture;
  bool size;
  bool fill;
};

/// Sums over some borders.
struct Contrast {
  float length = 0;
  float light = 0;
  float chroma = 0;

  void add(const Contrast& other, float times = 1) {
    length += times * other.length;
    light += times * other.light;
    chroma += times * other.chroma;
  }
};

/// A leaf, or what a merge made.
struct Group {
  Box box;
  u32 area;
  u32 begin = 0;  ///< Its leaves' places in `Grouping::order`.
  u32 leaves = 1;
  u32 depth = 1;  ///< 1 for the last merge, and more for each earlier one.
  u32 larger_part = 0;
  u32 parent_area = 0;
  float birth = 0;  ///< The unlikeness, from 0 to 1, at which it arose and was merged again.
  float death = 1;
  Contrast outline{};
  Contrast inside{};
};

struct Grouping {
  Strategy strategy;
  u32 map = 0;  ///< Which first segmentation it starts from.
  std::vector<Group> groups{};
  std::vector<u32> order{};  ///< Each leaf's place in a row in which every group is a run.
};

/// `leaves` has boxes and `descriptors::Parts`.
void group(Description leaves, Grouping& grouping);

}  // namespace felzen::proposals
