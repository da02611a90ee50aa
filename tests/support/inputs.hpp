// Seeded images and graphs.
#pragma once

#include <cstdint>
#include <cstring>
#include <random>
#include <vector>

#include <felzen/graph.hpp>
#include <felzen/image.hpp>
#include <felzen/options.hpp>

namespace felzen::test {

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

double sample_at(const ImageView& image, int x, int y, int channel);

/// The same picture in another type, with each sample mapped.
template <class T, class Map>
Picture convert(const Picture& picture, Map map) {
  const ImageView image = picture.view();
  return paint<T>(image.width, image.height, image.channels,
                  [&](int x, int y, int c) { return map(sample_at(image, x, y, c)); });
}

/// Overlapping shaded discs with grain, which segment much as a photograph does.
Picture photograph(int width, int height, unsigned seed, int channels = 3);
/// 8-bit content of any kind: a photograph, noise, few levels, flat, a ramp or a checkerboard.
Picture random_content(Random& random, int width, int height);
/// The same pixels with padded, planar, transposed or reversed strides.
Picture rearranged(const Picture& picture, Random& random);
/// Any content, sample type, layout and mask, with sides of up to `longest`.
Picture random_picture(Random& random, int longest);
Options random_options(Random& random);

struct EdgeList {
  int nodes = 0;
  std::vector<WeightedEdge> edges;

  GraphView view() const { return {nodes, edges}; }
};

EdgeList random_graph(Random& random, int most_nodes);
/// A chain whose edge i weighs floor(i / step). With k between `stairs` and `step`, each stair
/// freezes and releases the next, so flooding needs a round per stair.
EdgeList staircase(int stairs, int step);

}  // namespace felzen::test
