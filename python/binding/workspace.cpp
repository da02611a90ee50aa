#include "python/binding/workspace.hpp"

#include <algorithm>

namespace felzen::python {
namespace {

// `LabelView` serves for output too, hence the cast. These labels are only read.
LabelView input_labels(const PackedInts& labels) {
  return {const_cast<std::int32_t*>(labels.data()), checked_length(labels.shape(1)),
          checked_length(labels.shape(0)), memory_of(labels)};
}

}  // namespace

std::string Workspace::segment(const std::vector<const Images*>& images,
                               const std::vector<LabelArray>& labels, const Options& options,
                               const std::vector<float>& scales, std::uintptr_t stream) {
  const std::size_t per_image = std::max<std::size_t>(scales.size(), 1);
  std::vector<ImageView> image_views;
  std::vector<LabelView> label_views;
  for (std::size_t i = 0; i < images.size(); ++i) {
    const LabelArray& output = labels.at(i);
    std::int64_t used = 0;
    for (const ImageView& image : images[i]->views()) {
      image_views.push_back(image);
      for (std::size_t scale = 0; scale < per_image; ++scale, used += image.pixels())
        label_views.push_back({output.data() + used, image.width, image.height, memory_of(output)});
    }
    check_output_size(output.size(), used);
  }
  const std::span<const Result> results =
      segmenter(options).segment(image_views, label_views, scales, as_stream(stream));
  for (std::size_t i = 0; i < results.size(); ++i) {
    if (results[i].warning.empty()) continue;
    const std::string which = "image " + std::to_string(i / per_image) + ": ";
    return (image_views.size() > 1 ? which : "") + results[i].warning;
  }
  return {};
}

void Workspace::segment_graph(const PackedInts& edges, const LabelArray& labels,
                              const Options& options, std::uintptr_t stream) {
  if (edges.shape(1) * edges.itemsize() != sizeof(WeightedEdge))
    throw InvalidInput("an edge has two nodes and a weight");
  const int nodes = checked_length(labels.size());
  const GraphView graph{nodes,
                        {reinterpret_cast<const WeightedEdge*>(edges.data()), edges.shape(0)},
                        memory_of(edges)};
  segmenter(options).segment(graph, {labels.data(), nodes, 1, memory_of(labels)},
                             as_stream(stream));
}

RegionTable Workspace::statistics(const Images& image, const PackedInts& labels,
                                  std::uintptr_t stream) {
  return analyzer().statistics(image.single(), input_labels(labels), as_stream(stream));
}

std::vector<Adjacency> Workspace::adjacency(const PackedInts& labels, std::uintptr_t stream) {
  return analyzer().adjacency(input_labels(labels), as_stream(stream));
}

void Workspace::render(const Images& image, const PackedInts& labels, const std::string& style,
                       const PictureArray& picture, std::uintptr_t stream) {
  check_output_size(picture.size(), 3 * image.single().pixels());
  if (!renderer_) renderer_ = make_process_owned<Renderer>(placement_);
  renderer_->render(image.single(), input_labels(labels), parse_style(style),
                    {picture.data(), memory_of(picture)}, as_stream(stream));
}

Segmenter& Workspace::segmenter(const Options& options) {
  if (!segmenter_) segmenter_ = make_process_owned<Segmenter>(options, placement_);
  if (segmenter_->options() != options) segmenter_->set_options(options);
  return *segmenter_;
}

RegionAnalyzer& Workspace::analyzer() {
  if (!analyzer_) analyzer_ = make_process_owned<RegionAnalyzer>(placement_);
  return *analyzer_;
}

}  // namespace felzen::python
