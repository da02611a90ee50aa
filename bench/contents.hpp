// What the micro-benchmarks run on.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "bench/photo.hpp"
#include "bench/picture.hpp"

namespace felzen::bench {

struct Content {
  std::string name;
  std::function<Picture(Size)> make;
};

/// The first of FELZEN_PHOTOS, whose paths are parted by colons, or else the sample.
Picture photograph(Size size);
/// That photograph, noise, a flat area, a ramp, a grid of dots and a screenshot.
std::vector<Content> kinds_of_content();
/// The other photographs, and the first with a mask and in each other sample type.
std::vector<Content> other_photographs();

}  // namespace felzen::bench
