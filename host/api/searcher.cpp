#include "host/api/searcher.hpp"

#include "host/api/value_range.hpp"

namespace felzen {
namespace {

struct Plan {
  std::vector<ColourSpace> spaces;
  std::vector<proposals::Strategy> strategies;
  std::vector<float> scales;
};

// The paper's table 5.
Plan plan_of(SearchOptions::Mode mode) {
  using enum ColourSpace;
  constexpr proposals::Strategy kAll{true, true, true, true};
  constexpr proposals::Strategy kColourBlind{false, true, true, true};
  if (mode == SearchOptions::Mode::single) return {{hsv}, {kAll}, {100}};
  if (mode == SearchOptions::Mode::fast) return {{hsv, lab}, {kAll, kColourBlind}, {50, 100}};
  return {{hsv, lab, rg_intensity, hue, intensity},
          {kAll, kColourBlind, {.fill = true}, {.size = true}},
          {50, 100, 150, 300}};
}

}  // namespace

Searcher::Found Searcher::search(const ImageView& image, const SearchOptions& options,
                                 Stream stream) {
  Plan plan = plan_of(options.mode);
  if (!options.scales.empty()) plan.scales = options.scales;
  std::vector<Options> starts;
  for (const float k : plan.scales) {
    Options start{.sigma = options.sigma, .k = k, .connectivity = 4};
    start.validate();
    start.min_size = options.min_size < 0 ? int(std::min(k, 1e9f)) : options.min_size;
    starts.push_back(start);
  }
  validate(image);
  read(image, stream);
  Found found;
  for (u32 map = 0; const ColourSpace space : plan.spaces) {
    ConvertedImage converted{};
    {
      const Executor::Call call(executor_, stream);
      converted = converter_.convert(rgb_, lab_, space);
    }
    for (const Options& start : starts) {
      const u32 regions = segment(converted, image.alpha || image.mask.data, start, stream);
      if (regions == 0) return found;
      const Executor::Call call(executor_, stream);
      const Description leaves = describe(converted, regions);
      if (options.masks) found.maps.push_back(executor_.fetch(labels_.data(), rgb_.pixels()));
      const std::size_t first = found.groupings.size();
      for (const proposals::Strategy strategy : plan.strategies)
        found.groupings.push_back({strategy, map});
      executor_.pool().run(plan.strategies.size(), [&](std::size_t i, int /*worker*/) {
        proposals::group(Description(leaves), found.groupings[first + i]);
      });
      ++map;
    }
  }
  return found;
}

void Searcher::read(const ImageView& image, Stream stream) {
  const Executor::Call call(executor_, stream);
  const std::span<const ImageView> images(&image, 1);
  const std::vector<Source>& sources = with_presumed_ranges(staging_.stage(images), images);
  const MethodImage staged{sources[0], survey_.images(sources)};
  executor_.wait();
  checked_range(image, survey_[0]);
  rgb_ = reader_.rgb(staged, {.sigma = 0});
  lab_ = reader_.lab(staged, {.sigma = 0});
}

u32 Searcher::segment(const ConvertedImage& image, bool masked, const Options& options,
                      Stream stream) {
  const PixelMap<Rgb>& pixels = image.pixels;
  const ImageView view{.data = pixels.data,
                       .width = pixels.width,
                       .height = pixels.height,
                       .channels = masked ? 4 : 3,
                       .memory = executor_.memory(),
                       .strides = Strides{std::ptrdiff_t{4} * pixels.width, 4, 1},
                       .alpha = masked};
  const LabelView labels{labels_.reserve(pixels.pixels()), view.width, view.height, view.memory};
  fh_.options = options;
  fh_.complete([&](OnStall policy) { fh_.enqueue({&view, 1}, {&labels, 1}, {}, stream, policy); });
  return u32(fh_.results().front().segments);
}

Description Searcher::describe(const ConvertedImage& image, u32 regions) {
  const LabelMap map{labels_.data(), lab_.width, lab_.height};
  std::vector<Box> boxes = describer_.boxes(map, regions);
  Description leaves = describer_.describe(map, regions, descriptors::Parts{image.bins, lab_});
  leaves.boxes = std::move(boxes);
  return leaves;
}

}  // namespace felzen
