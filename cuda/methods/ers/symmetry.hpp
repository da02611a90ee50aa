// The local mirror symmetry of two pixels' tangents.
#pragma once

#include <cmath>

#include "cuda/image/pixel_reader.hpp"

namespace felzen::ers {

struct Direction {
  float x;
  float y;

  /// As complex numbers, which adds the angles.
  FELZEN_HD Direction operator*(Direction other) const {
    return {x * other.x - y * other.y, x * other.y + y * other.x};
  }
};

/// |cos(p + q - 2 along)| of the angles: 1 if the tangents mirror each other, or one is (0, 0).
FELZEN_HD float mirror_symmetry(Direction p, Direction q, Direction along) {
  const Direction back{along.x, -along.y};
  const Direction sum = p * q * back * back;
  const float square = sum.x * sum.x + sum.y * sum.y;
  return square > 0 ? sqrtf(sum.x * sum.x / square) : 1;
}

/// Square to the line to the pixel of greatest contrast within 3, or (0, 0) where all is flat.
/// Ties go to the nearest, then to the first.
FELZEN_HD Direction tangent_at(const PixelMap<Rgb>& image, int x, int y) {
  constexpr int kRadius = 3;
  const int own = image.row(y)[x].grey();
  int best = 0;
  Direction tangent{0, 0};
  for (int dy = greater(-kRadius, -y); dy <= lesser(kRadius, image.height - 1 - y); ++dy) {
    for (int dx = greater(-kRadius, -x); dx <= lesser(kRadius, image.width - 1 - x); ++dx) {
      const Rgb other = image.row(y + dy)[x + dx];
      const int square = dx * dx + dy * dy;
      if (square > kRadius * kRadius || other.masked()) continue;
      const int score = 16 * greater(other.grey() - own, own - other.grey()) - square;
      if (score > best) tangent = {float(-dy), float(dx)};
      best = greater(best, score);
    }
  }
  return tangent;
}

}  // namespace felzen::ers
