// Micro-benchmarks on one CPU thread, or with FELZEN_DEVICE=cuda on a GPU: each method and preset
// on each kind of content, sample type and setting, and each stage around them.
#include <benchmark/benchmark.h>

#include <cstdlib>
#include <functional>

#include <felzen/felzen.hpp>

#include "bench/comparison.hpp"
#include "host/io/read_image.hpp"
#include "tests/support/inputs.hpp"

namespace felzen::bench {
namespace {

using test::Picture;

Placement placement() {
  const char* const device = std::getenv("FELZEN_DEVICE");
  return {Device::parse(device ? device : "cpu"), 1};
}

Picture photograph(Size size) {
  const char* const path = std::getenv("FELZEN_PHOTO");
  const io::Image image = io::read_image(path ? path : FELZEN_SAMPLE);
  const Photo photo = Photo::of("photo", image.view).fitted(size.width, size.height);
  return {{.width = size.width, .height = size.height}, photo.rgb};
}

using Make = std::function<Picture(Size)>;

Make painted(const std::function<int(int x, int y, int channel)>& sample) {
  return [sample](Size size) { return test::paint(size.width, size.height, 3, sample); };
}

int scrambled(int value) { return int(unsigned(value) * 2654435761u >> 24); }

// Panels of flat colour, with lines of glyph-like specks.
int screenshot(int x, int y, int channel) {
  const bool ink = y % 18 < 11 && x % 8 < 6 && scrambled(scrambled(x / 2) + 97 * (y / 2)) % 5 < 2;
  return ink && x % 400 < 300 ? 20 : 200 + scrambled(x / 400 + 7 * (y / 300) + channel) % 56;
}

Picture noise(Size size) {
  test::Random random(1);
  return test::paint(size.width, size.height, 3,
                     [&](int, int, int) { return random.between(0, 255); });
}

Picture masked(Size size) {
  Picture picture = photograph(size);
  picture.mask = test::paint(size.width, size.height, 1, [](int x, int y, int) {
                   return (x + y) % 300 > 30;
                 }).bytes;
  return picture;
}

template <class T>
Make converted(double factor) {
  return [factor](Size size) {
    return test::convert<T>(photograph(size), [=](double v) { return v * factor; });
  };
}

using Step = std::function<void(const ImageView&, const LabelView&)>;

// `make_step` gets nothing ready-made, so that each benchmark owns its workspace. The labels hold
// the default segmentation when the step first runs.
void add(const std::string& name, Size size, const Make& make,
         const std::function<Step()>& make_step) {
  const std::string title =
      std::to_string(size.width) + 'x' + std::to_string(size.height) + '/' + name;
  benchmark::RegisterBenchmark(title.c_str(), [=](benchmark::State& state) {
    const Picture picture = make(size);
    test::Labels labels = Segmenter({}, placement()).segment(picture.view()).labels;
    const LabelView view{labels.data(), size.width, size.height};
    const Step step = make_step();
    step(picture.view(), view);
    for ([[maybe_unused]] auto iteration : state) step(picture.view(), view);
    state.counters["per pixel"] = {
        double(view.pixels()),
        benchmark::Counter::Flags(benchmark::Counter::kIsIterationInvariantRate |
                                  benchmark::Counter::kInvert)};
  })->Unit(benchmark::kMillisecond);
}

void add_segmentation(const std::string& name, Size size, const Make& make,
                      const Options& options) {
  add(name, size, make, [options]() -> Step {
    return
        [segmenter = std::make_shared<Segmenter>(options, placement())](
            const ImageView& image, const LabelView& labels) { segmenter->segment(image, labels); };
  });
}

void add_stages(Size size) {
  const auto analyzer = [] { return std::make_shared<RegionAnalyzer>(placement()); };
  add("stage/statistics", size, photograph, [=]() -> Step {
    return [own = analyzer()](const ImageView& image, const LabelView& labels) {
      own->statistics(image, labels);
    };
  });
  add("stage/adjacency", size, photograph, [=]() -> Step {
    return
        [own = analyzer()](const ImageView&, const LabelView& labels) { own->adjacency(labels); };
  });
  for (const char* style : {"boundaries", "mean", "random"}) {
    add(std::string("stage/render ") + style, size, photograph, [=]() -> Step {
      return [renderer = std::make_shared<Renderer>(placement()), style,
              rgb = std::vector<std::uint8_t>(std::size_t{3} * size.width * size.height)](
                 const ImageView& image, const LabelView& labels) mutable {
        renderer->render(image, labels, parse_style(style), {rgb.data()});
      };
    });
  }
}

void add_method(const std::string& name, const Options& defaults, Size size) {
  const std::pair<const char*, Make> contents[] = {
      {"photo", photograph},
      {"noise", noise},
      {"flat", painted([](int, int, int) { return 90; })},
      {"ramp",
       painted([size](int x, int y, int) { return (x + y) * 255 / (size.width + size.height); })},
      {"screenshot", painted(screenshot)}};
  for (const auto& [content, make] : contents) {
    const std::string title = name + '/' + content + '/';
    const auto add_with = [&](const char* setting, auto field, auto value) {
      Options options = defaults;
      options.*field = value;
      add_segmentation(title + setting, size, make, options);
    };
    add_segmentation(title + "default", size, make, defaults);
    add_with("sigma 0", &Options::sigma, 0);
    add_with("sigma 5", &Options::sigma, 5);
    if (method_info(defaults.method).scale != "k") continue;
    add_with("k 1", &Options::k, 1);
    add_with("k 10000", &Options::k, 10000);
    add_with("min_size 10000", &Options::min_size, 10000);
    add_with("4 neighbours", &Options::connectivity, 4);
  }
  add_segmentation(name + "/photo/uint16", size, converted<std::uint16_t>(257), defaults);
  add_segmentation(name + "/photo/float32", size, converted<float>(1.0 / 255), defaults);
  add_segmentation(name + "/photo/float64", size, converted<double>(1.0 / 255), defaults);
  add_segmentation(name + "/photo/masked", size, masked, defaults);
}

void add_all(Size size) {
  for (const MethodInfo& method : methods()) add_method(method.name, {.method = method.name}, size);
  for (const PresetInfo& preset : presets()) add_method(preset.name, preset.options, size);
  add_stages(size);
}

}  // namespace
}  // namespace felzen::bench

int main(int argc, char** argv) {
  for (const felzen::bench::Size size :
       {felzen::bench::Size{32, 32}, {481, 321}, {1920, 1080}, {7680, 4320}})
    felzen::bench::add_all(size);
  benchmark::Initialize(&argc, argv);
  return benchmark::RunSpecifiedBenchmarks() == 0;
}
