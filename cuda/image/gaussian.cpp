#include "cuda/image/gaussian.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace felzen {
namespace {

int radius_of(double sigma, Convention convention) {
  switch (convention) {
    case Convention::scikit_image:
      return int(std::lround(4 * sigma));
    case Convention::opencv:
      return int(std::lrint(8 * sigma + 1)) / 2;
    default:
      return int(std::ceil(4 * sigma));
  }
}

Border border_of(Convention convention) {
  switch (convention) {
    case Convention::scikit_image:
      return Border::mirror_with;
    case Convention::opencv:
      return Border::mirror_without;
    default:
      return Border::repeat;
  }
}

void compute_taps(float sigma, Convention convention, std::vector<float>& taps) {
  sigma = std::max(sigma, 0.01f);
  taps.resize(radius_of(sigma, convention) + 1);
  for (std::size_t i = 0; i < taps.size(); ++i) {
    const float z = float(i) / sigma;
    taps[i] = float(std::exp(-0.5 * double(z * z)));
  }
  const float total = 2 * std::accumulate(taps.begin() + 1, taps.end(), 0.f) + taps[0];
  for (float& tap : taps) tap /= total;
  while (taps.back() == 0) taps.pop_back();
}

}  // namespace

Blur Gaussian::prepare(float sigma, Convention convention) {
  if (sigma != sigma_ || convention != convention_) {
    sigma_ = -1;  // Until the taps have arrived.
    compute_taps(sigma, convention, taps_);
    executor_.send(resident_, taps_);
    sigma_ = sigma;
    convention_ = convention;
  }
  return {resident_.data(), int(taps_.size()) - 1, border_of(convention)};
}

}  // namespace felzen
