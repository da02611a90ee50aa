#include "cuda/image/principal_colours.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <numeric>
#include <ranges>

#include "host/base/keyed_random.hpp"

namespace felzen {
namespace {

using Vector = std::vector<double>;
using Axes = std::array<Vector, 3>;

double dot(const Vector& a, const Vector& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.);
}

void add(Vector& sum, const Vector& term, double times) {
  for (std::size_t i = 0; i < sum.size(); ++i) sum[i] += times * term[i];
}

// Two bands have no third axis, which then stays zero.
void orthonormalise(Axes& axes) {
  for (std::size_t i = 0; i < axes.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) add(axes[i], axes[j], -dot(axes[i], axes[j]));
    const double length = std::sqrt(dot(axes[i], axes[i]));
    for (double& weight : axes[i]) weight = i < axes[i].size() && length > 0 ? weight / length : 0;
  }
}

// Subspace iteration, with sums in a fixed order: a library's would round by the CPU's vector
// width. It needs no covariance matrix, which would be large for thousands of bands.
Axes principal_axes(std::span<const Vector> centred, int bands) {
  constexpr int kIterations = 12;
  const features::KeyedRandom random(0);
  Axes axes;
  for (u64 key = 0; Vector& axis : axes)
    while (std::ssize(axis) < bands) axis.push_back(random[key++].uniform());
  for (int iteration = 0; iteration < kIterations; ++iteration) {
    // Starting from the axis itself keeps it where the pixels do not vary.
    for (Vector& axis : axes)
      for (const Vector before = axis; const Vector& pixel : centred)
        add(axis, pixel, dot(pixel, before));
    orthonormalise(axes);
  }
  if (std::accumulate(axes[0].begin(), axes[0].end(), 0.) < 0) add(axes[0], axes[0], -2);
  return axes;
}

}  // namespace

std::vector<float> principal_colours(std::span<const float> pixels, int bands) {
  std::vector<Vector> centred;
  for (const auto pixel : std::views::chunk(pixels, bands))
    if (std::ranges::all_of(pixel, [](float level) { return std::isfinite(level); }))
      centred.emplace_back(pixel.begin(), pixel.end());
  Vector mean(bands);
  for (const Vector& pixel : centred) add(mean, pixel, 1 / double(centred.size()));
  for (Vector& pixel : centred) add(pixel, mean, -1);
  const Axes axes = principal_axes(centred, bands);

  using std::numbers::inv_sqrt3;
  constexpr double kHalf = std::numbers::sqrt2 / 2;
  constexpr double kTurn[3][3] = {{inv_sqrt3, kHalf, -kHalf * inv_sqrt3},
                                  {inv_sqrt3, 0, 2 * kHalf * inv_sqrt3},
                                  {inv_sqrt3, -kHalf, -kHalf * inv_sqrt3}};
  Axes colours;
  double least = 0;
  double greatest = 0;
  for (int c = 0; c < 3; ++c) {
    colours[c].resize(bands);
    for (int axis = 0; axis < 3; ++axis) add(colours[c], axes[axis], kTurn[c][axis]);
    for (const Vector& pixel : centred) {
      least = std::min(least, dot(pixel, colours[c]));
      greatest = std::max(greatest, dot(pixel, colours[c]));
    }
  }
  // Distances stay as they are unless the pixels would not fit.
  const double scale = 255 / std::max(greatest - least, 255.);
  std::vector<float> weights;
  for (const Vector& colour : colours) {
    for (const double weight : colour) weights.push_back(float(scale * weight));
    weights.push_back(float(127.5 - scale * (dot(mean, colour) + (least + greatest) / 2)));
  }
  return weights;
}

}  // namespace felzen
