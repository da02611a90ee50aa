#include "python/binding/workspace.hpp"

#include <algorithm>

#include "python/binding/messages.hpp"
#include "python/binding/numpy.hpp"

namespace felzen::python {
namespace {

// How many of the images keep the device busy for a fraction of a second, and at least one.
std::size_t part_size(std::span<const ImageView> images, double cost, Device device, int threads) {
  constexpr double kPixelsPerThread = 1 << 22;
  constexpr double kPixelsPerGpu = 1 << 27;
  constexpr std::int64_t kLeastPixels = 256;  // What even the smallest image costs.
  const bool on_gpu = device.kind == Device::Kind::cuda;
  double room = std::min(on_gpu ? kPixelsPerGpu : kPixelsPerThread * threads, double{kMaxPixels});
  std::size_t count = 0;
  for (; count < images.size(); ++count) {
    room -= cost * double(std::max(images[count].pixels(), kLeastPixels));
    if (room < 0) break;
  }
  return std::max<std::size_t>(count, 1);
}

struct Warning {
  std::string text;
  std::size_t result = 0;
};

Warning first_warning(std::span<const Result> results) {
  for (std::size_t i = 0; i < results.size(); ++i)
    if (!results[i].warning.empty()) return {with_keywords(results[i].warning), i};
  return {};
}

// Runs Python's signal handlers, so that Ctrl-C raises `KeyboardInterrupt`.
void check_signals() {
  const nb::gil_scoped_acquire held;
  if (PyErr_CheckSignals() != 0) throw nb::python_error();
}

}  // namespace

std::string Workspace::segment(const std::vector<const Images*>& images,
                               const std::vector<LabelArray>& labels, const Variants& variants,
                               std::uintptr_t stream) {
  const std::size_t per_image = variants.all.size();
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
  return segment_in_parts(image_views, label_views, variants.all, as_stream(stream));
}

std::string Workspace::segment_in_parts(std::span<const ImageView> images,
                                        std::span<const LabelView> labels,
                                        std::span<const Variant> variants, Stream stream) {
  const Options& options = variants[0].options;
  if (images.size() <= 1 && variants.size() == 1)
    return first_warning(segmenter(options).segment(images, labels, {}, stream)).text;
  const auto run = [&](std::size_t first, std::size_t count) {
    return first_warning(
        segment_variants(segmenter(options), images.subspan(first, count),
                         labels.subspan(first * variants.size(), count * variants.size()), variants,
                         false, stream)
            .results);
  };
  if (images.size() <= 1) return run(0, images.size()).text;
  const std::size_t per_image = variants.size();
  const double cost = method_info(options.method).relative_cost * double(per_image);
  std::string warning;
  for (std::size_t first = 0, count = 0; first < images.size(); first += count) {
    if (first) check_signals();
    count = part_size(images.subspan(first), cost, segmenter(options).device(),
                      placement_.cpu_threads());
    try {
      const Warning found = run(first, count);
      if (warning.empty() && !found.text.empty())
        warning = counted_from(found.text, first + found.result / per_image, true);
    } catch (const InvalidInput& error) {
      throw InvalidInput(counted_from(error.what(), first, count == 1));
    }
  }
  return warning;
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

void Workspace::render(const Images& image, const PackedInts& labels, const std::string& style,
                       const PictureArray& picture, std::uintptr_t stream) {
  check_output_size(picture.size(), 3 * image.single().pixels());
  if (!renderer_) renderer_ = make_process_owned<Renderer>(placement_);
  renderer_->render(image.single(), view_of(labels), parse_style(style),
                    {picture.data(), memory_of(picture)}, as_stream(stream));
}

Segmenter& Workspace::segmenter(const Options& options) {
  if (!segmenter_) segmenter_ = make_process_owned<Segmenter>(options, placement_);
  if (segmenter_->options() != options) segmenter_->set_options(options);
  return *segmenter_;
}

SelectiveSearch& Workspace::search() {
  if (!search_) search_ = make_process_owned<SelectiveSearch>(placement_);
  return *search_;
}

RegionAnalyzer& Workspace::analyzer() {
  if (!analyzer_) analyzer_ = make_process_owned<RegionAnalyzer>(placement_);
  return *analyzer_;
}

}  // namespace felzen::python
