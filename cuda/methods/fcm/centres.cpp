#include "cuda/methods/fcm/centres.hpp"

#include <algorithm>
#include <cmath>

namespace felzen::fcm {
namespace {

std::size_t nearest(std::span<const double> centres, int level) {
  const auto distance = [&](double centre) { return std::abs(level - centre); };
  return std::ranges::min_element(centres, {}, distance) - centres.begin();
}

double raised(double base, double exponent) {
  return exponent == 2 ? base * base : std::pow(base, exponent);
}

// Distances are taken relative to the least, so that no power overflows.
void find_memberships(std::span<const double> centres, int level, double fuzziness,
                      std::span<double> memberships) {
  const std::size_t own = nearest(centres, level);
  const double least = std::abs(level - centres[own]);
  double sum = 0;
  for (std::size_t k = 0; k < centres.size(); ++k) {
    memberships[k] = least == 0 ? double(k == own)
                                : raised(least / std::abs(level - centres[k]), 2 / (fuzziness - 1));
    sum += memberships[k];
  }
  for (double& membership : memberships) membership /= sum;
}

}  // namespace

std::vector<double> find_centres(std::span<const u32> histogram, int clusters, double fuzziness) {
  constexpr int kMostIterations = 300;
  constexpr double kSettled = 1e-4;
  std::vector<int> levels;
  for (int level = 0; level < std::ssize(histogram); ++level)
    if (histogram[level]) levels.push_back(level);
  const int count = std::min(clusters, int(levels.size()));
  std::vector<double> centres(count);
  for (int k = 0; k < count; ++k)
    centres[k] = levels.front() + (k + 0.5) * (levels.back() - levels.front()) / count;

  std::vector<double> memberships(count);
  double moved = kSettled;
  for (int iteration = 0; iteration < kMostIterations && moved >= kSettled; ++iteration) {
    std::vector<double> weights(count);
    std::vector<double> moments(count);
    for (const int level : levels) {
      find_memberships(centres, level, fuzziness, memberships);
      for (int k = 0; k < count; ++k) {
        const double weight = histogram[level] * raised(memberships[k], fuzziness);
        weights[k] += weight;
        moments[k] += weight * level;
      }
    }
    moved = 0;
    for (int k = 0; k < count; ++k) {
      const double centre = weights[k] > 0 ? moments[k] / weights[k] : centres[k];
      moved = std::max(moved, std::abs(centre - centres[k]));
      centres[k] = centre;
    }
  }
  return centres;
}

std::vector<i32> classes_of_levels(std::span<const double> centres) {
  std::vector<i32> classes(kLevels);
  for (int level = 0; level < kLevels; ++level) classes[level] = i32(nearest(centres, level));
  return classes;
}

}  // namespace felzen::fcm
