#include "tests/support/inputs.hpp"

#include <algorithm>
#include <cmath>

namespace felzen::test {

Picture photograph(int width, int height, unsigned seed, int channels) {
  Random random(seed);
  Picture picture = paint(width, height, channels, [](int x, int y, int) { return (x + y) / 8; });
  for (int disc = 0; disc < 4 + width * height / 400; ++disc) {
    const int radius = 2 + 300 / random.between(4, 60);
    const int centre_x = random.between(0, width);
    const int centre_y = random.between(0, height);
    const int grain = random.pick({1, 2, 4, 24});
    const int slope = random.between(-8, 8);
    std::vector<int> colour(channels);
    for (int& level : colour) level = random.between(20, 235);
    for (int y = std::max(0, centre_y - radius); y < std::min(height, centre_y + radius); ++y) {
      for (int x = std::max(0, centre_x - radius); x < std::min(width, centre_x + radius); ++x) {
        if (std::hypot(x - centre_x, y - centre_y) > radius) continue;
        for (int c = 0; c < channels; ++c)
          picture.bytes[(std::size_t(y) * width + x) * channels + c] = std::uint8_t(std::clamp(
              colour[c] + (x - centre_x) * slope / 8 + random.between(-grain, grain), 0, 255));
      }
    }
  }
  return picture;
}

Picture random_content(Random& random, int width, int height) {
  const int channels = random.pick({1, 2, 3, 3, 3, 4, 7});
  const int kind = random.between(0, 7);
  const int step = random.pick({1, 3, 40});
  if (kind > 4) return photograph(width, height, random.between(0, 1 << 30), channels);
  return paint(width, height, channels, [&](int x, int y, int c) {
    switch (kind) {
      case 0:
        return random.between(0, 255);
      case 1:
        return random.between(0, 2) * step;
      case 2:
        return step;
      case 3:
        return (x * x / 16 + y * c) / step;
      default:
        return (x / step + y / step) % 2 * 200;
    }
  });
}

Picture rearranged(const Picture& picture, Random& random) {
  const ImageView image = picture.view();
  const std::ptrdiff_t sample = sample_bytes(image.type);
  Picture result = picture;
  Strides strides;
  struct Axis {
    std::ptrdiff_t* stride;
    int length;
  };
  Axis axes[] = {{&strides.channel, image.channels},
                 {&strides.pixel, image.width},
                 {&strides.row, image.height}};
  std::swap(axes[random.between(0, 2)], axes[random.between(0, 2)]);
  std::ptrdiff_t extent = sample;
  result.origin = 0;
  for (const Axis axis : axes) {
    const bool reversed = random.between(0, 3) == 0;
    *axis.stride = reversed ? -extent : extent;
    if (reversed) result.origin += extent * (axis.length - 1);
    extent = extent * axis.length + sample * random.pick({0, 0, 1, 5});
  }
  result.shape.strides = strides;
  result.bytes.assign(extent, 0xff);
  const Strides from = image.actual_strides();
  for (int y = 0; y < image.height; ++y)
    for (int x = 0; x < image.width; ++x)
      for (int c = 0; c < image.channels; ++c)
        std::memcpy(
            &result
                 .bytes[result.origin + y * strides.row + x * strides.pixel + c * strides.channel],
            &picture.bytes[picture.origin + y * from.row + x * from.pixel + c * from.channel],
            sample);
  return result;
}

Picture random_picture(Random& random, int longest) {
  const auto side = [&] { return random.between(0, 7) ? random.between(1, longest) : 1; };
  const int width = side();
  Picture picture = random_content(random, width, side());
  switch (random.between(0, 7)) {
    case 0:
      picture = convert<std::uint16_t>(picture, [](double v) { return v * 251; });
      picture.shape.range = ValueRange::between(0, 65535);  // Dark ones are ambiguous.
      break;
    case 1:
      picture = convert<float>(picture, [](double v) { return v / 250; });
      break;
    case 2:
      picture = convert<std::int32_t>(picture, [](double v) { return v * 1000 - 70000; });
      picture.shape.range = random.pick({ValueRange::automatic(), ValueRange::between(-9e4, 2e5)});
      break;
    default:
      break;
  }
  picture.shape.order = random.pick({ChannelOrder::rgb, ChannelOrder::bgr});
  picture.shape.alpha = picture.shape.channels > 1 && random.between(0, 4) == 0;
  if (random.between(0, 3) == 0) {
    const int rarity = random.pick({1, 20});
    picture.mask.resize(picture.shape.pixels());
    for (std::uint8_t& keep : picture.mask) keep = std::uint8_t(random.between(0, rarity));
  }
  return random.between(0, 1) ? rearranged(picture, random) : picture;
}

Options random_options(Random& random) {
  return {.sigma = random.pick({0.f, 0.f, 0.3f, 0.8f, 0.8f, 0.8f, 1.5f, 4.f, 5.f, 17.f}),
          .k = random.pick({0.f, 1.f, 10.f, 100.f, 300.f, 300.f, 3000.f}),
          .min_size = random.pick({0, 2, 5, 20, 20, 100, 1000000}),
          .connectivity = random.pick({8, 8, 4}),
          .start_label = random.pick({0, 0, 1}),
          .convention = random.pick({Convention::original, Convention::original,
                                     Convention::scikit_image, Convention::opencv})};
}

EdgeList random_graph(Random& random, int most_nodes) {
  EdgeList graph{random.between(1, most_nodes)};
  const int levels = random.pick({1, 4, 100, 1000000});
  const int reach = random.pick({3, graph.nodes});
  graph.edges.resize(random.between(0, graph.nodes * random.pick({1, 3, 10})));
  for (WeightedEdge& edge : graph.edges) {
    edge.a = random.between(0, graph.nodes - 1);
    edge.b = (edge.a + random.between(0, reach)) % graph.nodes;
    edge.weight = float(random.between(0, levels)) * 60 / float(levels);
  }
  return graph;
}

EdgeList staircase(int stairs, int step) {
  const int nodes = stairs * step;
  EdgeList chain{nodes};
  for (int i = 0; i + 1 < nodes; ++i) {
    const int stair = i / step;
    chain.edges.push_back({i, i + 1, float(stair)});
  }
  return chain;
}

}  // namespace felzen::test
