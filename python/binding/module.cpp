// felzen._core, whose types python/felzen/_core.pyi declares.
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/variant.h>
#include <nanobind/stl/vector.h>

#include <exception>

#include "python/binding/video.hpp"
#include "python/binding/workspace.hpp"

namespace felzen::python {
namespace {

using WithoutGil = nb::call_guard<nb::gil_scoped_release>;
using NumberOrWord = std::variant<double, std::string>;

nb::object python_error(const char* type, const Error& error) {
  return nb::module_::import_("felzen._errors").attr(type)(error.what());
}

void translate(const std::exception_ptr& thrown, void* /*payload*/) {
  nb::object error;
  try {
    std::rethrow_exception(thrown);
  } catch (const InvalidInput& caught) {
    error = python_error("InvalidInput", caught);
  } catch (const DeviceError& caught) {
    error = python_error("DeviceError", caught);
  } catch (const OutOfMemory& caught) {
    error = python_error("OutOfMemory", caught);
    error.attr("bytes_needed") = caught.bytes_needed();
  } catch (const Error& caught) {
    error = python_error("Error", caught);
  }
  PyErr_SetObject(error.type().ptr(), error.ptr());
}

Convention parse_convention(std::string_view name) {
  if (name == "original") return Convention::original;
  if (name == "scikit_image") return Convention::scikit_image;
  if (name == "opencv") return Convention::opencv;
  throw InvalidInput("convention must be original, scikit_image or opencv, not '" +
                     std::string(name) + "'");
}

decltype(Options::parameters) to_values(const std::map<std::string, NumberOrWord>& parameters) {
  decltype(Options::parameters) values;
  for (const auto& [name, value] : parameters)
    values[name] = std::visit([](const auto& given) { return Value(given); }, value);
  return values;
}

void make_options(Options* place, float k, float sigma, int min_size, int connectivity,
                  int start_label, std::string_view convention, std::string_view method,
                  const std::map<std::string, NumberOrWord>& parameters) {
  Options options{.sigma = sigma,
                  .k = k,
                  .min_size = min_size,
                  .connectivity = connectivity,
                  .start_label = start_label,
                  .convention = parse_convention(convention),
                  .method = std::string(method)};
  options.parameters = to_values(parameters);
  options.validate();
  new (place) Options(std::move(options));
}

nb::list describe_methods() {
  nb::list described;
  for (const MethodInfo& method : methods()) {
    nb::list parameters;
    for (const ParameterInfo& info : method.parameters) {
      const Value& value = info.default_value;
      nb::object fallback =
          info.whole ? nb::cast(std::int64_t(value.number)) : nb::cast(value.number);
      if (!info.words.empty()) fallback = nb::cast(value.word);
      parameters.append(nb::make_tuple(info.name, info.help, fallback, info.least, info.greatest,
                                       info.whole, nb::tuple(nb::cast(info.words))));
    }
    described.append(
        nb::make_tuple(method.name, method.summary, parameters, method.scale, method.scale_sweep));
  }
  return described;
}

nb::dict describe_presets() {
  nb::dict described;
  for (const PresetInfo& info : presets()) described[info.name.c_str()] = info.summary;
  return described;
}

nb::dict preset_arguments(std::string_view name, std::optional<std::string> method,
                          const std::map<std::string, NumberOrWord>& parameters, bool markers) {
  const Options options = preset(name, {std::move(method), to_values(parameters), markers});
  nb::dict arguments;
  arguments["k"] = options.k;
  arguments["sigma"] = options.sigma;
  arguments["min_size"] = options.min_size;
  arguments["connectivity"] = options.connectivity;
  arguments["method"] = options.method;
  for (const auto& [key, value] : options.parameters)
    arguments[key.c_str()] = value.word.empty() ? nb::cast(value.number) : nb::cast(value.word);
  return arguments;
}

nb::list describe_gpus() {
  nb::list described;
  for (const GpuInfo& gpu : list_gpus())
    described.append(nb::make_tuple(gpu.index, gpu.name, gpu.compute_capability,
                                    gpu.multiprocessors, gpu.memory_bytes));
  return described;
}

template <class T>
nb::object to_numpy(const std::vector<T>& items, const Shape& shape) {
  return nb::ndarray<nb::numpy, T>(const_cast<T*>(items.data()), shape.size(), shape.data())
      .cast(nb::rv_policy::copy);
}

template <class Row, class T>
nb::object column(const std::vector<Row>& rows, T Row::* field) {
  std::vector<T> items;
  items.reserve(rows.size());
  for (const Row& row : rows) items.push_back(row.*field);
  return to_numpy(items, {items.size()});
}

template <class Work>
auto without_gil(const Work& work) {
  const nb::gil_scoped_release released;
  return work();
}

nb::tuple statistics(Workspace& self, const Images& image, const PackedInts& labels,
                     std::uintptr_t stream) {
  const RegionTable table = without_gil([&] { return self.statistics(image, labels, stream); });
  const std::vector<Region>& rows = table.regions;
  return nb::make_tuple(column(rows, &Region::label), column(rows, &Region::area),
                        column(rows, &Region::x_min), column(rows, &Region::y_min),
                        column(rows, &Region::x_max), column(rows, &Region::y_max),
                        column(rows, &Region::centroid_x), column(rows, &Region::centroid_y),
                        to_numpy(table.means, {rows.size(), std::size_t(table.channels)}));
}

nb::tuple adjacency(Workspace& self, const PackedInts& labels, std::uintptr_t stream) {
  const std::vector<Adjacency> rows = without_gil([&] { return self.adjacency(labels, stream); });
  return nb::make_tuple(column(rows, &Adjacency::a), column(rows, &Adjacency::b),
                        column(rows, &Adjacency::length));
}

void bind_images(nb::module_& module) {
  nb::class_<Options>(module, "Options").def("__init__", make_options);
  nb::class_<Images>(module, "Images")
      .def(
          "__init__",
          [](Images* place, InputArray samples, const std::optional<InputArray>& mask,
             const std::optional<InputArray>& markers, ChannelAxis channel_axis, bool alpha,
             bool bgr, Range range) {
            new (place) Images(std::move(samples), mask, markers,
                               {std::move(channel_axis), alpha, bgr, std::move(range)});
          },
          nb::arg(), nb::arg().none(), nb::arg().none(), nb::arg().none(), nb::arg(), nb::arg(),
          nb::arg().none())
      .def_prop_ro("shape", &Images::shape);
  nb::class_<Workspace>(module, "Workspace")
      .def(nb::init<const std::string&, int>())
      .def("segment", &Workspace::segment, WithoutGil())
      .def("segment_graph", &Workspace::segment_graph, WithoutGil())
      .def("render", &Workspace::render, WithoutGil())
      .def("statistics", statistics)
      .def("adjacency", adjacency);
}

void bind_video(nb::module_& module) {
  nb::class_<Frame>(module, "Frame")
      .def_ro("index", &Frame::index)
      .def_prop_ro("segments", [](const Frame& self) { return self.segments; })
      .def_prop_ro("warning", [](const Frame& self) { return self.warning; })
      .def_prop_ro("shape", [](const Frame& self) {
        return std::pair(self.labels.height, self.labels.width);
      });
  nb::class_<Video>(module, "Video")
      .def(
          "__init__",
          [](Video* place, const Options& options, bool stable_ids, float smoothing,
             std::optional<std::string_view> style, int in_flight, bool output_on_gpu,
             std::string_view device, int threads) {
            const VideoOptions video{stable_ids, smoothing,
                                     style ? parse_style(*style) : std::optional<Style>(),
                                     in_flight, output_on_gpu ? Memory::device : Memory::host};
            new (place) Video(options, video, {Device::parse(device), threads});
          },
          nb::arg(), nb::arg(), nb::arg(), nb::arg().none(), nb::arg(), nb::arg(), nb::arg(),
          nb::arg())
      .def_prop_ro("capacity", [](Video& self) { return self.segmenter().capacity(); })
      .def_prop_ro("in_flight", [](Video& self) { return self.segmenter().in_flight(); })
      .def("set_options",
           [](Video& self, const Options& options) { self.segmenter().set_options(options); })
      .def("submit", &Video::submit, WithoutGil())
      .def("submit_nv12", &Video::submit_nv12, WithoutGil())
      .def("collect", &Video::collect, WithoutGil())
      .def("copy_out", &Video::copy_out, nb::arg(), nb::arg(), nb::arg().none(), nb::arg(),
           WithoutGil());
}

void bind(nb::module_& module) {
  // Daemon threads keep their workspaces until the process ends.
  nb::set_leak_warnings(false);
  nb::register_exception_translator(translate);
  module.attr("version") = version();
  module.attr("built_with_cuda") = built_with_cuda();
  module.attr("max_pixels") = kMaxPixels;
  module.def("methods", describe_methods);
  module.def("presets", describe_presets);
  module.def("preset", preset_arguments, nb::arg(), nb::arg().none(), nb::arg(), nb::arg());
  module.def("list_gpus", describe_gpus);
  module.def("device_name", [](std::string_view name) { return Device::parse(name).name(); });
  module.def("empty_on_gpu", empty_on_gpu);
  bind_images(module);
  bind_video(module);
}

}  // namespace
}  // namespace felzen::python

NB_MODULE(_core, module) { felzen::python::bind(module); }  // NOLINT
