#include "host/methods/merge_step.hpp"

#include <algorithm>

#include "host/graph/merging/distance.hpp"

namespace felzen::merging {

constexpr Options kUnblurred{.sigma = 0};

MergeStep::MergeStep(Executor& executor)
    : executor_(executor),
      reader_(executor),
      describer_(executor),
      renumberer_(executor),
      marker_staging_(executor),
      table_(executor.space()) {}

void MergeStep::run(Method& method, const ImageJob& job, std::span<const ImageView> images,
                    const Options& options) {
  std::vector<Settings> settings;
  settings.reserve(images.size());
  for (const ImageView& image : images)
    settings.push_back(settings_of(options, image.markers.data != nullptr));
  Options from_zero = options;
  from_zero.start_label = 0;
  method.run(job, from_zero);
  for (std::size_t output = 0; output < job.labels.size(); ++output) {
    const std::size_t i = output / job.scales.size();
    merge({job.sources[i], job.calibrated + i}, images[i], settings[i],
          {job.labels[output], job.counts + output, options.start_label});
  }
}

void MergeStep::merge(const MethodImage& image, const ImageView& view, const Settings& settings,
                      const LabelTarget& target) {
  const auto regions = u32(executor_.fetch(target.count));
  if (regions == 0) return;
  const LabelMap map{target.labels, view.width, view.height};
  if (settings.rule == Rule::none) {
    renumberer_.number(map.labels, map.pixels(), regions, target);
    return;
  }
  std::vector<i32> labels = labels_of(map, regions, image, view, settings);
  const Executor::Stage stage(executor_, "merged labels");
  const i32 count = std::ranges::max(labels) + 1;
  for (i32& label : labels) label += target.start_label;
  labels.push_back(count);  // The count travels with the table.
  const i32* const table = executor_.send(table_, labels);
  renumberer_.look_up(map, table, target.labels);
  executor_.copy(target.count, table + regions, 1);
}

MergeTree MergeStep::grow_tree(Method& method, const ImageJob& job, const Options& options) {
  Options whole = for_whole_tree(options);
  whole.start_label = 0;
  method.run(job, whole);
  const auto regions = u32(executor_.fetch(job.counts));
  if (regions == 0) return MergeTree(0);
  const Source& source = job.sources[0];
  return grow({job.labels[0], source.width, source.height}, regions, {source, job.calibrated},
              settings_of(whole, false));
}

std::vector<i32> MergeStep::labels_of(const LabelMap& map, u32 regions, const MethodImage& image,
                                      const ImageView& view, const Settings& settings) {
  if (settings.guided) {
    auto [leaves, similarity] = for_msrm(map, regions, image, settings.descriptor);
    return separate_object(std::move(leaves), similarity, marked_regions(map, regions, view));
  }
  Cut stop{.regions = settings.target};
  if (settings.rule == Rule::greedy && !settings.target) stop.cost = settings.cost;
  return grow(map, regions, image, settings).cut(stop);
}

// At least as far as the settings ask.
MergeTree MergeStep::grow(const LabelMap& map, u32 regions, const MethodImage& image,
                          const Settings& settings) {
  const u32 target = settings.target;
  if (settings.rule == Rule::greedy) {
    const PixelMap<Lab> pixels = reader_.lab(image, kUnblurred);
    const Executor::Stage stage(executor_, "merge");
    return object_merger_.merge(map, regions, pixels);
  }
  if (settings.rule == Rule::distance) {
    const PixelMap<Rgb> pixels = reader_.rgb(image, kUnblurred);
    const Executor::Stage stage(executor_, "merge");
    Description leaves = describer_.describe(map, regions, descriptors::MeanColours{pixels});
    if (target) return merge_greedily(std::move(leaves), distance_cost, {.regions = target});
    return merge_by_distance(std::move(leaves), settings.alpha, settings.min_size);
  }
  auto [leaves, similarity] = for_msrm(map, regions, image, settings.descriptor);
  const Executor::Stage stage(executor_, "merge");
  return merge_most_similar(std::move(leaves), similarity, target ? 0 : settings.similarity,
                            target);
}

std::pair<Description, Similarity> MergeStep::for_msrm(const LabelMap& map, u32 regions,
                                                       const MethodImage& image,
                                                       Descriptor descriptor) {
  const PixelMap<Rgb> pixels = reader_.rgb(image, kUnblurred);
  const Executor::Stage stage(executor_, "merge");
  if (descriptor == Descriptor::colour)
    return {describer_.palettes(map, regions, pixels), colour_similarity};
  return {describer_.describe(map, regions, descriptors::PixelPairs{pixels, map}),
          descriptor == Descriptor::diff ? difference_similarity : sum_and_difference_similarity};
}

std::vector<Marker> MergeStep::marked_regions(const LabelMap& map, u32 regions,
                                              const ImageView& view) {
  const Source strokes = marker_staging_.stage(
      ImageView{.data = view.markers.data,
                .width = view.width,
                .height = view.height,
                .channels = 1,
                .memory = view.memory,
                .strides = view.markers.strides.value_or(Strides{view.width, 1, 0})});
  const Sums counts = describer_.sum(map, regions, descriptors::Markers{strokes});
  std::vector<Marker> markers;
  bool any_background = false;
  bool any_object = false;
  for (u32 region = 0; region < regions; ++region) {
    const double background = counts[region][descriptors::Markers::kBackground];
    const double object = counts[region][descriptors::Markers::kObject];
    if (counts[region][descriptors::Markers::kInvalid] > 0)
      throw InvalidInput("markers must be 0 (none), 1 (background) or 2 (object)");
    any_background |= background > 0;
    any_object |= object > 0;
    const Marker prevailing = background > object ? Marker::background : Marker::object;
    markers.push_back(background + object > 0 ? prevailing : Marker::none);
  }
  if (!any_background || !any_object)
    throw InvalidInput(std::string("the markers show no ") +
                       (any_object ? "background (1)" : "object (2)") + " on unmasked pixels");
  if (!std::ranges::count(markers, Marker::background) ||
      !std::ranges::count(markers, Marker::object))
    throw InvalidInput(
        "the object and background markers lie in the same segments: start from finer segments");
  return markers;
}

}  // namespace felzen::merging
