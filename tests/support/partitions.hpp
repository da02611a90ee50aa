// Plain versions of what the methods' tests check label maps against.
#pragma once

#include <algorithm>
#include <map>
#include <vector>

#include "tests/support/inputs.hpp"

namespace felzen::test {

/// Numbered by first appearance. Negative labels are masked.
inline Labels renumbered(Labels labels, int start = 0) {
  std::map<int, int> numbers;
  for (int& label : labels)
    label = label < 0 ? kMaskedLabel
                      : numbers.try_emplace(label, start + int(numbers.size())).first->second;
  return labels;
}

/// Connected components by flood fill, numbered by first appearance.
inline Labels flood_filled(const Labels& classes, int width, int connectivity, int start = 0) {
  const int height = int(classes.size()) / width;
  Labels labels(classes.size(), kMaskedLabel);
  for (int seed = 0; seed < width * height; ++seed) {
    if (classes[seed] < 0 || labels[seed] >= 0) continue;
    labels[seed] = start++;
    for (std::vector<int> open{seed}; !open.empty();) {
      const int pixel = open.back();
      open.pop_back();
      for (int i = 0; i < 9; ++i) {
        const int x = pixel % width + i % 3 - 1;
        const int y = pixel / width + i / 3 - 1;
        if (x < 0 || x >= width || y < 0 || y >= height || (connectivity == 4 && i % 2 == 0))
          continue;
        if (classes[y * width + x] != classes[seed] || labels[y * width + x] >= 0) continue;
        labels[y * width + x] = labels[seed];
        open.push_back(y * width + x);
      }
    }
  }
  return labels;
}

template <class LabelAt>
Labels label_image(int width, int height, LabelAt label_at) {
  Labels labels;
  for (int i = 0; i < width * height; ++i) labels.push_back(label_at(i % width, i / width));
  return labels;
}

/// Whether each segment of `fine` lies within one of `coarse`.
inline bool refines(const Labels& fine, const Labels& coarse) {
  std::map<int, int> within;
  for (std::size_t i = 0; i < fine.size(); ++i)
    if (within.try_emplace(fine[i], coarse[i]).first->second != coarse[i]) return false;
  return true;
}

}  // namespace felzen::test
