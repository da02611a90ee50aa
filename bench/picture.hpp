// Images made from a formula, for benchmarks and tests.
#pragma once

#include <cstdint>
#include <cstring>
#include <random>
#include <vector>

#include <felzen/reference.hpp>

namespace felzen::bench {

using Labels = std::vector<std::int32_t>;

class Random {
 public:
  explicit Random(unsigned seed) : engine_(seed) {}
  /// Both ends included.
  int between(int low, int high) { return low + int(engine_() % unsigned(high - low + 1)); }
  template <class T>
  T pick(std::initializer_list<T> choices) {
    return choices.begin()[between(0, int(choices.size()) - 1)];
  }

 private:
  std::mt19937 engine_;
};

/// An image that owns its pixels and its mask.
struct Picture {
  ImageView shape;  ///< Without pointers.
  std::vector<std::uint8_t> bytes;
  std::ptrdiff_t origin = 0;  ///< Of the first sample within `bytes`.
  std::vector<std::uint8_t> mask;

  ImageView view() const {
    ImageView image = shape;
    image.data = bytes.data() + origin;
    image.mask.data = mask.empty() ? nullptr : mask.data();
    return image;
  }
};

/// A packed picture of `sample(x, y, channel)`.
template <class T = std::uint8_t, class Sample>
Picture paint(int width, int height, int channels, const Sample& sample) {
  Picture picture{{.width = width, .height = height, .channels = channels}};
  for (int type = 0; type <= int(SampleType::f64); ++type)
    if (visit_sample_type(SampleType(type),
                          [](auto zero) { return std::is_same_v<decltype(zero), T>; }))
      picture.shape.type = SampleType(type);
  picture.bytes.resize(sizeof(T) * width * height * channels);
  std::uint8_t* next = picture.bytes.data();
  for (int y = 0; y < height; ++y) {
    for (int i = 0; i < width * channels; ++i, next += sizeof(T)) {
      const auto value = T(sample(i / channels, y, i % channels));
      std::memcpy(next, &value, sizeof value);
    }
  }
  return picture;
}

/// The same picture in another type, with each sample mapped.
template <class T, class Map>
Picture convert(const Picture& picture, Map map) {
  const ImageView image = picture.view();
  return paint<T>(image.width, image.height, image.channels,
                  [&](int x, int y, int c) { return map(reference::sample_at(image, x, y, c)); });
}

}  // namespace felzen::bench
