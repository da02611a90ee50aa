#include "host/methods/merge_step.hpp"

#include <algorithm>
#include <cmath>

#include "host/graph/merging/distance.hpp"
#include "host/graph/merging/greedy.hpp"
#include "host/graph/merging/msrm.hpp"

namespace felzen::merging {

MergeStep::MergeStep(Executor& executor)
    : executor_(executor),
      reader_(executor),
      measurer_(executor),
      renumberer_(executor),
      marker_staging_(executor),
      groups_(executor.space()) {}

void MergeStep::run(Method& method, const ImageJob& job, std::span<const ImageView> images,
                    const Options& options) {
  std::vector<Settings> settings;
  for (const ImageView& image : images) {
    settings.push_back(settings_of(options, image.markers.data != nullptr));
    const int colours = image.colour_channels();
    if (settings.back().rule != Rule::none && colours != 1 && colours != 3)
      throw InvalidInput("merging takes grey or RGB images, not " + to_text(colours) +
                         " colour channels");
  }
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
  std::vector<i32> groups = groups_of(measurer_.survey(map, regions), image, view, settings);
  const Executor::Stage stage(executor_, "merged labels");
  if (!settings.guided) {
    renumberer_.number_groups(map, executor_.send(groups_, groups), regions, target);
    return;
  }
  for (i32& side : groups) side += target.start_label;
  groups.push_back(2);  // The count travels with the table.
  const i32* const table = executor_.send(groups_, groups);
  renumberer_.look_up(map, table, target.labels);
  executor_.copy(target.count, table + regions, 1);
}

std::vector<i32> MergeStep::groups_of(const RegionGraph& graph, const MethodImage& image,
                                      const ImageView& view, const Settings& settings) {
  const Options unblurred{.sigma = 0};
  const u32 target = settings.target;
  if (settings.rule == Rule::greedy) {
    const PixelMap<Lab> pixels = reader_.lab(image, unblurred);
    const Executor::Stage stage(executor_, "merge");
    return merge_greedily(graph, measurer_.appearance(pixels), target,
                          target ? HUGE_VAL : settings.cost);
  }
  const PixelMap<Rgb> pixels = reader_.rgb(image, unblurred);
  const Executor::Stage stage(executor_, "merge");
  if (settings.rule == Rule::distance) {
    ColourSums sums = measurer_.colour_sums(pixels);
    return target ? merge_by_distance_to(graph, std::move(sums), target)
                  : merge_by_distance(graph, std::move(sums), settings.alpha, settings.min_size);
  }
  const auto similarity =
      measure_similarity(measurer_, graph.regions(), pixels, settings.descriptor);
  if (settings.guided) return separate_object(graph, *similarity, marked_regions(view));
  return merge_most_similar(graph, *similarity, target ? 0 : settings.similarity, target);
}

std::vector<Marker> MergeStep::marked_regions(const ImageView& view) {
  const std::span<const u32> counts = measurer_.marker_counts(marker_staging_.stage(
      ImageView{.data = view.markers.data,
                .width = view.width,
                .height = view.height,
                .channels = 1,
                .memory = view.memory,
                .strides = view.markers.strides.value_or(Strides{view.width, 1, 0})}));
  std::vector<Marker> markers;
  bool any_background = false;
  bool any_object = false;
  for (std::size_t i = 0; i < counts.size(); i += Measurer::kMarkerKinds) {
    const u32 background = counts[i];
    const u32 object = counts[i + 1];
    if (counts[i + 2]) throw InvalidInput("markers must be 0 (none), 1 (background) or 2 (object)");
    any_background |= background > 0;
    any_object |= object > 0;
    const Marker prevailing = background > object ? Marker::background : Marker::object;
    markers.push_back(background + object ? prevailing : Marker::none);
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
