#include "python/binding/results.hpp"

#include <nanobind/stl/array.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/variant.h>
#include <nanobind/stl/vector.h>

#include "python/binding/messages.hpp"
#include "python/binding/numpy.hpp"

namespace felzen::python {
namespace {

using Linkage = nb::ndarray<const double, nb::shape<-1, 4>, nb::c_contig, nb::device::cpu>;
using Labels = nb::ndarray<const std::int32_t, nb::c_contig>;

// One for each image of a stack.
std::vector<ConstLabelView> views_of(const Labels& labels) {
  const std::size_t axes = labels.ndim();
  if (axes != 2 && axes != 3) throw InvalidInput("labels must have the shape (H, W) or (N, H, W)");
  std::vector<ConstLabelView> views(axes == 2 ? 1 : labels.shape(0));
  for (const std::int32_t* next = labels.data(); ConstLabelView& view : views) {
    view = {next, checked_length(labels.shape(axes - 1)), checked_length(labels.shape(axes - 2)),
            memory_of(labels)};
    next += view.pixels();
  }
  return views;
}

nb::list columns_of(RegionTable& table) {
  const std::vector<Region>& rows = table.regions;
  const auto by_channel = [&](std::vector<double>& values) {
    return to_numpy<double>(std::move(values), {rows.size(), std::size_t(table.channels)});
  };
  return nb::list(nb::make_tuple(
      column(rows, &Region::label), column(rows, &Region::area), column(rows, &Region::x_min),
      column(rows, &Region::y_min), column(rows, &Region::x_max), column(rows, &Region::y_max),
      column(rows, &Region::centroid_x), column(rows, &Region::centroid_y), by_channel(table.means),
      by_channel(table.deviations), by_channel(table.minima), by_channel(table.maxima),
      column(rows, &Region::perimeter)));
}

nb::list statistics(Workspace& self, const Images& images, const Labels& labels,
                    std::uintptr_t stream) {
  const auto measure = [&] {
    return self.analyzer().statistics(images.views(), views_of(labels), as_stream(stream));
  };
  nb::list tables;
  for (RegionTable& table : without_gil(measure)) tables.append(columns_of(table));
  return tables;
}

// Without images, there are no contrasts.
nb::list adjacency(Workspace& self, const Images* images, const Labels& labels,
                   std::uintptr_t stream) {
  const auto measure = [&] {
    if (images)
      return self.analyzer().adjacency(images->views(), views_of(labels), as_stream(stream));
    std::vector<BorderTable> tables;
    for (const ConstLabelView& view : views_of(labels))
      tables.push_back({self.analyzer().adjacency(view, as_stream(stream)), {}});
    return tables;
  };
  nb::list tables;
  for (auto& [pairs, contrasts] : without_gil(measure))
    tables.append(nb::make_tuple(column(pairs, &Adjacency::a), column(pairs, &Adjacency::b),
                                 column(pairs, &Adjacency::length),
                                 to_numpy(std::move(contrasts))));
  return tables;
}

Shape shape_of(const auto& image) { return {std::size_t(image.height), std::size_t(image.width)}; }

void init_tree(Hierarchy* place, const PackedInts& leaves, const Linkage& linkage, int merges,
               int start_label) {
  const ConstLabelView view = view_of(leaves);
  validate(view);
  std::vector<std::int32_t> own(view.data, view.data + view.pixels());
  const auto [least, greatest] = std::ranges::minmax(own);
  if (least < kMaskedLabel || std::size_t(std::max(greatest, 0)) != linkage.shape(0) ||
      std::size_t(merges) > linkage.shape(0))
    throw InvalidInput("the leaves and the linkage do not belong together");
  const std::span links(reinterpret_cast<const MergeTree::Link*>(linkage.data()), merges);
  new (place)
      Hierarchy{{greatest + 1}, view.width,     view.height,
                start_label,    std::move(own), MergeTree::from_linkage(greatest + 1, links)};
}

void bind_trees(nb::module_& module, nb::class_<Workspace>& workspace) {
  workspace.def(
      "merge_tree",
      [](Workspace& self, const Images& image, const Options& options, std::uintptr_t stream) {
        return self.segmenter(options).merge_tree(image.single(), as_stream(stream));
      },
      WithoutGil());
  nb::class_<Hierarchy>(module, "Hierarchy")
      .def("__init__", init_tree)
      .def_ro("start_label", &Hierarchy::start_label)
      .def_prop_ro("warning", [](const Hierarchy& self) { return with_keywords(self.warning); })
      .def_prop_ro("merges", [](const Hierarchy& self) { return self.tree.merges().size(); })
      .def_prop_ro("leaves",
                   [](const Hierarchy& self) {
                     return nb::ndarray<nb::numpy, const std::int32_t>(self.leaves.data(), 2,
                                                                       shape_of(self).data());
                   })
      .def("linkage",
           [](const Hierarchy& self) {
             std::vector<MergeTree::Link> links = self.tree.linkage();
             const Shape shape{links.size(), 4};
             return to_numpy<double>(std::move(links), shape);
           })
      .def("cut",
           [](const Hierarchy& self, std::uint32_t regions, double cost) {
             Segmentation cut = without_gil([&] { return self.cut({regions, cost}); });
             return nb::make_tuple(to_numpy<std::int32_t>(std::move(cut.labels), shape_of(self)),
                                   cut.segments);
           })
      .def("boundary_strength", [](const Hierarchy& self) {
        return to_numpy<float>(without_gil([&] { return self.boundary_strength(); }),
                               shape_of(self));
      });
}

nb::list to_python(const std::vector<RunLengthMask>& masks) {
  nb::list rows;
  for (const RunLengthMask& mask : masks) rows.append(nb::make_tuple(mask.label, mask.counts));
  return rows;
}

void bind_proposals(nb::module_& module, nb::class_<Workspace>& workspace) {
  workspace.def(
      "propose",
      [](Workspace& self, const Images& image, std::string_view mode, std::string_view ranking,
         std::uint32_t seed, int max_boxes, float sigma, std::vector<float> scales, int min_size,
         bool masks, std::uintptr_t stream) {
        return self.search().propose(image.single(),
                                     {parse_search_mode(mode), parse_ranking(ranking), seed,
                                      max_boxes, sigma, std::move(scales), min_size, masks},
                                     as_stream(stream));
      },
      WithoutGil());
  nb::class_<Proposals>(module, "Proposals")
      .def("boxes",
           [](const Proposals& self) { return to_numpy<int>(self.boxes, {self.boxes.size(), 4}); })
      .def("areas", [](const Proposals& self) { return to_numpy(self.areas); })
      .def("mask", [](const Proposals& self,
                      std::size_t i) { return to_numpy<bool>(self.mask(i), shape_of(self)); })
      .def("leaves",
           [](const Proposals& self, std::size_t i) {
             const auto [map, order, begin, end] = self.extents.at(i);
             std::vector<int> leaves;
             for (int leaf = 0; const std::uint32_t place : self.orders[order])
               if (++leaf; place >= begin && place < end) leaves.push_back(leaf - 1);
             return leaves;
           })
      .def("first_labels",
           [](const Proposals& self) {
             return to_numpy<std::int32_t>(self.maps.at(0), shape_of(self));
           })
      .def("run_lengths", [](const Proposals& self) {
        return to_python(without_gil([&] { return encode_masks(self); }));
      });
}

std::string segment_volume(const Images& slices, const std::array<double, 3>& spacing,
                           const Options& options, int neighbours, const LabelArray& labels,
                           std::string_view device, int threads, std::uintptr_t stream) {
  const ImageView& view = slices.single();
  check_output_size(labels.size(), view.pixels());
  return with_keywords(
      VolumeSegmenter({Device::parse(device), threads})
          .segment({view, checked_length(labels.shape(0)), spacing}, options, neighbours,
                   {labels.data(), view.width, view.height, memory_of(labels)}, as_stream(stream))
          .warning);
}

void bind_volumes(nb::module_& module) {
  module.def("segment_volume", segment_volume, WithoutGil());
  module.def("volume_statistics",
             [](const Images& slices, const PackedInts& labels, int depth, int threads) {
               VolumeTable table = without_gil([&] {
                 return volume_statistics({slices.single(), depth}, view_of(labels), threads);
               });
               nb::list columns = columns_of(table);
               columns.append(column(table.depths, &VolumeTable::Depth::z_min));
               columns.append(column(table.depths, &VolumeTable::Depth::z_max));
               columns.append(column(table.depths, &VolumeTable::Depth::centroid_z));
               return columns;
             });
  module.def("volume_adjacency", [](const PackedInts& labels, int depth, int threads) {
    const auto pairs =
        without_gil([&] { return volume_adjacency(view_of(labels), depth, threads); });
    return nb::make_tuple(column(pairs, &Adjacency::a), column(pairs, &Adjacency::b),
                          column(pairs, &Adjacency::length));
  });
}

// As planes, with NaN where the image is masked.
nb::object band_levels(const Images& image, const std::vector<Range::value_type>& ranges) {
  std::vector<ValueRange> parsed(ranges.size());
  std::ranges::transform(ranges, parsed.begin(), value_range);
  const BandLevels levels = without_gil([&] { return BandLevels(image.single(), parsed); });
  const ImageView view = levels.view();
  const auto* const first = static_cast<const float*>(view.data);
  return to_numpy<float>(
      std::vector(first, first + view.pixels() * view.channels),
      {std::size_t(view.channels), std::size_t(view.height), std::size_t(view.width)});
}

nb::tuple polygons(const PackedInts& labels, double simplify) {
  Polygons traced = without_gil([&] { return trace_polygons(view_of(labels), simplify); });
  const Shape shape{traced.points.size(), 2};
  return nb::make_tuple(
      to_numpy(std::move(traced.labels)), to_numpy<std::int32_t>(std::move(traced.points), shape),
      to_numpy(std::move(traced.ring_offsets)), to_numpy(std::move(traced.polygon_offsets)),
      to_numpy(std::move(traced.feature_offsets)));
}

}  // namespace

void bind_results(nb::module_& module, nb::class_<Workspace>& workspace) {
  workspace.def("statistics", statistics)
      .def("adjacency", adjacency, nb::arg().none(), nb::arg(), nb::arg());
  bind_trees(module, workspace);
  bind_proposals(module, workspace);
  bind_volumes(module);
  module.def("band_levels", band_levels);
  module.def("polygons", polygons);
  module.def("run_lengths", [](const PackedInts& labels) {
    return to_python(without_gil([&] { return encode_masks(view_of(labels)); }));
  });
}

}  // namespace felzen::python
