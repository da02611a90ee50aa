#include "python/binding/options.hpp"

#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/variant.h>
#include <nanobind/stl/vector.h>

#include <algorithm>

#include <felzen/felzen.hpp>

#include "host/methods/effects.hpp"
#include "python/binding/names.hpp"

namespace felzen::python {
namespace {

namespace nb = nanobind;

using NumberOrWord = std::variant<double, std::string>;

decltype(Options::parameters) to_values(const std::map<std::string, NumberOrWord>& parameters) {
  decltype(Options::parameters) values;
  for (const auto& [name, value] : parameters)
    values[name] = std::visit([](const auto& given) { return Value(given); }, value);
  return values;
}

// A keyword that has its default cannot be told from one that was left out.
std::vector<std::string> changed_keywords(const Options& options) {
  static const Options kUsual;
  std::vector<std::string> names;
  if (options.k != kUsual.k) names.emplace_back("k");
  if (options.min_size != kUsual.min_size) names.emplace_back("min_size");
  if (options.connectivity != kUsual.connectivity) names.emplace_back("connectivity");
  const std::vector<ParameterInfo>& known = method_info(options.method).parameters;
  for (const auto& [name, value] : options.parameters) {
    const auto info = std::ranges::find(known, name, &ParameterInfo::name);
    if (info == known.end() || value != info->default_value) names.push_back(name);
  }
  return names;
}

void make_options(Options* place, float k, float sigma, int min_size, int connectivity,
                  int start_label, std::string_view convention, std::string_view method,
                  const std::map<std::string, NumberOrWord>& parameters) {
  Options options{.sigma = sigma,
                  .k = k,
                  .min_size = min_size,
                  .connectivity = connectivity,
                  .start_label = start_label,
                  .convention = parse_name<Convention>("convention", kConventions, convention),
                  .method = std::string(method)};
  options.parameters = to_values(parameters);
  check_effects(options, changed_keywords(options), Spelling::keywords);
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

// 0.8f as 0.8, not 0.800000011920929.
nb::float_ as_written(float value) { return nb::float_(nb::cast(to_text(value))); }

// Those that a preset may set, and the method takes.
nb::dict as_arguments(const Options& options) {
  nb::dict arguments;
  const MethodInfo& method = method_info(options.method);
  if (takes(method, "k")) arguments["k"] = as_written(options.k);
  arguments["sigma"] = as_written(options.sigma);
  if (takes(method, "min_size")) arguments["min_size"] = options.min_size;
  if (takes(method, "connectivity")) arguments["connectivity"] = options.connectivity;
  arguments["method"] = options.method;
  for (const auto& [key, value] : options.parameters)
    arguments[key.c_str()] = value.word.empty() ? nb::cast(value.number) : nb::cast(value.word);
  return arguments;
}

nb::dict preset_arguments(std::string_view name, std::optional<std::string> method,
                          const std::map<std::string, NumberOrWord>& parameters, bool markers) {
  return as_arguments(preset(name, {std::move(method), to_values(parameters), markers}));
}

nb::dict default_arguments() {
  const Options options;
  const VideoOptions video;
  nb::dict arguments = as_arguments(options);
  arguments["start_label"] = options.start_label;
  arguments["convention"] = kConventions[int(options.convention)];
  arguments["stable_ids"] = video.stable_ids;
  arguments["smoothing"] = as_written(video.smoothing);
  arguments["in_flight"] = video.in_flight;
  arguments["matrix"] = kMatrices[int(Nv12View().matrix)];
  arguments["full_range"] = Nv12View().full_range;
  return arguments;
}

}  // namespace

void bind_options(nb::module_& module) {
  nb::class_<Options>(module, "Options")
      .def("__init__", make_options)
      .def_ro("method", &Options::method);
  module.attr("defaults") = default_arguments();
  module.def("methods", describe_methods);
  module.def("takes", [](std::string_view method, std::string_view name) {
    return takes(method_info(method), name);
  });
  module.def("presets", describe_presets);
  module.def("preset", preset_arguments, nb::arg(), nb::arg().none(), nb::arg(), nb::arg());
}

}  // namespace felzen::python
