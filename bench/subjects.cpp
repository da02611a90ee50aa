#include "bench/subjects.hpp"

#include <cstdlib>
#include <filesystem>
#include <memory>

#include <felzen/felzen.hpp>

namespace felzen::bench {
namespace {

Placement placement() {
  const char* const device = std::getenv("FELZEN_DEVICE");
  return {Device::parse(device ? device : "cpu"), 1};
}

/// A picture, with room for its labels and the objects that work on it.
struct Scene {
  Picture picture;
  Options options;
  ImageView image = picture.view();
  Labels storage = Labels(image.pixels());
  LabelView labels{storage.data(), image.width, image.height};
  Segmenter segmenter{options, placement()};
};

template <class Work>
auto on_scene(const Work& work, bool labelled = false) {
  return [=](Picture picture, const Options& options) -> Step {
    const auto scene = std::make_shared<Scene>(std::move(picture), options);
    if (labelled) scene->segmenter.segment(scene->image, scene->labels);
    return [=] { work(*scene); };
  };
}

/// `work(scene, tool)` gets a `Tool` that lasts as long as the scene.
template <class Tool, class Work>
auto with_tool(const Work& work, bool labelled = false) {
  return [=](Picture picture, const Options& options) {
    const auto tool = std::make_shared<Tool>(placement());
    return on_scene([=](Scene& scene) { work(scene, *tool); }, labelled)(std::move(picture),
                                                                         options);
  };
}

void segment(Scene& scene) { scene.segmenter.segment(scene.image, scene.labels); }

template <class Sample>
Picture rearranged(const Picture& picture, int width, int height, int channels, Sample place) {
  const ImageView image = picture.view();
  return paint(width, height, channels, [&](int x, int y, int channel) {
    const auto [from_x, from_y] = place(x, y, channel);
    return reference::sample_at(image, from_x % image.width, from_y % image.height, channel % 3);
  });
}

Step in_twelve_bands(const Picture& picture, const Options& options) {
  const auto shifted = [](int x, int y, int band) { return std::pair(x + band / 3, y); };
  return on_scene(segment)(
      rearranged(picture, picture.shape.width, picture.shape.height, 12, shifted), options);
}

// Sixteen slices of a sixteenth of the picture each, which drifts by a pixel from one to the next.
Step as_volume(const Picture& picture, const Options& options) {
  constexpr int kDepth = 16;
  const int width = picture.shape.width / 4;
  const int height = picture.shape.height / 4;
  const auto drifted = [=](int x, int row, int /*channel*/) {
    return std::pair(width + x + row / height, height + row % height + row / height);
  };
  const auto work = [](Scene& scene, VolumeSegmenter& segmenter) {
    segmenter.segment({scene.image, kDepth}, scene.options, 6, scene.labels);
  };
  return with_tool<VolumeSegmenter>(work)(rearranged(picture, width, kDepth * height, 1, drifted),
                                          options);
}

// The picture sways by two pixels.
Step as_steady_video(Picture picture, const Options& options) {
  const auto moved = [](int x, int y, int /*channel*/) { return std::pair(x + 2, y); };
  const auto frames = std::make_shared<std::pair<Picture, Picture>>();
  frames->first = rearranged(picture, picture.shape.width, picture.shape.height, 3, moved);
  frames->second = std::move(picture);
  const auto video = std::make_shared<VideoSegmenter>(
      options, VideoOptions{.smoothing = 0.5, .in_flight = 1}, placement());
  auto step = [=] {
    std::swap(frames->first, frames->second);
    video->submit(frames->first.view());
    video->collect();
  };
  step();  // The first frame has nothing to follow.
  return step;
}

void segment_by_strips(Scene& scene) {
  const auto read = [&](int top, int rows) {
    ImageView part = scene.image;
    part.data = scene.picture.bytes.data() + std::size_t(top) * part.width * part.channels;
    part.height = rows;
    return part;
  };
  LargeSegmentation({scene.picture.shape, read}, scene.options,
                    {.scratch_folder = std::filesystem::temp_directory_path(), .threads = 1})
      .read(0, scene.labels);
}

std::vector<Subject> features() {
  const auto propose = [](Scene& scene, SelectiveSearch& search) { search.propose(scene.image); };
  return {{"tree", preset("objects"),
           on_scene([](Scene& scene) { scene.segmenter.merge_tree(scene.image); })},
          {"proposals", {}, with_tool<SelectiveSearch>(propose)},
          {"steady", {}, as_steady_video},
          {"bands", {}, in_twelve_bands},
          {"strips", {}, on_scene(segment_by_strips)},
          {"volume", {}, as_volume},
          {"supervoxels", {.method = Slic{}}, as_volume}};
}

std::vector<Subject> stages() {
  const auto statistics = [](Scene& scene, RegionAnalyzer& analyzer) {
    analyzer.statistics(scene.image, scene.labels);
  };
  const auto adjacency = [](Scene& scene, RegionAnalyzer& analyzer) {
    analyzer.adjacency(scene.labels);
  };
  std::vector<Subject> all{
      {"statistics", {}, with_tool<RegionAnalyzer>(statistics, true)},
      {"adjacency", {}, with_tool<RegionAnalyzer>(adjacency, true)},
      {"polygons", {}, on_scene([](Scene& scene) { trace_polygons(scene.labels); }, true)},
      {"rle", {}, on_scene([](Scene& scene) { encode_masks(scene.labels); }, true)}};
  for (const char* style : {"boundaries", "mean", "random", "overlay"}) {
    const auto drawing = std::make_shared<std::vector<std::uint8_t>>();
    const auto draw = [=](Scene& scene, Renderer& renderer) {
      drawing->resize(3 * scene.storage.size());
      renderer.render(scene.image, scene.labels, parse_style(style), {drawing->data()});
    };
    all.push_back({style, {}, with_tool<Renderer>(draw, true)});
  }
  return all;
}

}  // namespace

std::vector<Subject> subjects() {
  std::vector<Subject> all;
  const auto add = [&](const std::string& name, const Options& options) {
    all.push_back({name, options, on_scene(segment), true});
  };
  for (const MethodInfo& method : methods()) add(method.name, {.method = method.defaults});
  for (const PresetInfo& preset : presets()) add(preset.name, preset.options);
  add("distance", {.merge = DistanceMerging{}});
  add("msrm", {.merge = MsrmMerging{}});
  all.append_range(features());
  all.append_range(stages());
  return all;
}

}  // namespace felzen::bench
