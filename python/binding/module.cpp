// felzen._core, whose types python/felzen/_core.pyi declares.
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/variant.h>
#include <nanobind/stl/vector.h>

#include <exception>

#include "python/binding/files.hpp"
#include "python/binding/messages.hpp"
#include "python/binding/numpy.hpp"
#include "python/binding/options.hpp"
#include "python/binding/results.hpp"
#include "python/binding/video.hpp"
#include "python/binding/workspace.hpp"

namespace felzen::python {
namespace {

nb::object python_error(const char* type, const Error& error) {
  return nb::module_::import_("felzen._errors").attr(type)(with_keywords(error.what()));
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

// Without a method, the job is a table or a picture.
std::string best_device(double pixels, const std::string& method, int threads) {
  constexpr double kRelativeCostOfATable = 0.13;
  const double cost = method.empty() ? kRelativeCostOfATable : method_info(method).relative_cost;
  return choose_devices({.threads = threads}, {pixels, cost}).front().name();
}

nb::list describe_gpus() {
  nb::list described;
  for (const GpuInfo& gpu : list_gpus())
    described.append(nb::make_tuple(gpu.index, gpu.name, gpu.compute_capability,
                                    gpu.multiprocessors, gpu.memory_bytes));
  return described;
}

void bind_images(nb::module_& module) {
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
  nb::class_<Workspace> workspace(module, "Workspace");
  workspace.def(nb::init<const std::string&, int>())
      .def("segment", &Workspace::segment, WithoutGil())
      .def("segment_graph", &Workspace::segment_graph, WithoutGil())
      .def("render", &Workspace::render, WithoutGil());
  bind_results(module, workspace);
}

void bind_video(nb::module_& module) {
  nb::class_<Frame>(module, "Frame")
      .def_ro("index", &Frame::index)
      .def_prop_ro("segments", [](const Frame& self) { return self.segments; })
      .def_prop_ro("warning", [](const Frame& self) { return with_keywords(self.warning); })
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
  module.def("list_gpus", describe_gpus);
  module.def("device_name", [](std::string_view name) { return Device::parse(name).name(); });
  module.def("best_device", best_device, nb::call_guard<nb::gil_scoped_release>());
  module.def("empty_on_gpu", empty_on_gpu);
  bind_options(module);
  bind_images(module);
  bind_video(module);
#ifdef FELZEN_FILES
  bind_files(module);
#endif
}

}  // namespace
}  // namespace felzen::python

NB_MODULE(_core, module) { felzen::python::bind(module); }  // NOLINT
