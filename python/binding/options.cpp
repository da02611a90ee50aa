#include "python/binding/options.hpp"

#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include <felzen/felzen.hpp>

#include "python/binding/names.hpp"

namespace felzen::python {
namespace {

namespace nb = nanobind;

Value to_value(const std::string& name, nb::handle value) {
  if (nb::isinstance<nb::str>(value)) return nb::cast<std::string>(value);
  if (double number = 0; nb::try_cast(value, number)) return number;
  throw nb::type_error((name + " must be a number or a string").c_str());
}

NamedValues to_values(const nb::dict& keywords) {
  NamedValues values;
  values.reserve(keywords.size());
  for (const auto [key, value] : keywords) {
    const auto name = nb::cast<std::string>(key);
    values.emplace_back(name, to_value(name, value));
  }
  return values;
}

// Python has made a list of whatever holds several numbers.
void init_variants(Variants* place, const nb::dict& keywords) {
  NamedLists lists;
  lists.reserve(keywords.size());
  for (const auto [key, value] : keywords) {
    auto& [name, values] = lists.emplace_back(nb::cast<std::string>(key), std::vector<Value>());
    if (!nb::isinstance<nb::list>(value))
      values.push_back(to_value(name, value));
    else
      for (const nb::handle item : value) values.emplace_back(nb::cast<double>(item));
  }
  new (place) Variants{variants_of({}, lists, Spelling::keywords)};
}

nb::object to_python(const ParameterInfo& parameter, const Value& value) {
  const double* const number = std::get_if<double>(&value);
  if (!number) return nb::cast(std::get<std::string>(value));
  return parameter.step ? nb::cast(std::int64_t(*number)) : nb::cast(*number);
}

nb::list describe_methods() {
  nb::list described;
  for (const MethodInfo& method : methods()) {
    nb::list rows;
    for (const auto table : {std::span(method.parameters), merge_parameters()})
      for (const ParameterInfo& info : table)
        rows.append(nb::make_tuple(info.name, info.help, to_python(info, info.default_value),
                                   info.least, info.greatest, info.step != 0,
                                   nb::tuple(nb::cast(info.words))));
    described.append(
        nb::make_tuple(method.name, method.summary, rows, method.scale, method.scale_sweep));
  }
  return described;
}

nb::dict describe_presets() {
  nb::dict described;
  for (const PresetInfo& info : presets()) described[info.name.c_str()] = info.summary;
  return described;
}

// The method, its blur and FH's parameters if it takes them, and whatever else is not the default.
nb::dict preset_arguments(std::string_view name, const nb::dict& changes, bool markers) {
  const Options options =
      with_values(preset(name), to_values(changes), Spelling::keywords, markers);
  const MethodInfo& method = method_info(options.method);
  nb::dict arguments;
  const auto add = [&](const ParameterInfo& parameter) {
    arguments[parameter.name.c_str()] = to_python(parameter, parameter.get(options));
  };
  arguments["method"] = method.name;
  add(*method.find("sigma"));
  for (const std::string& shared : method.fh_parameters) add(*method.find(shared));
  for (const auto table : {std::span(method.parameters), merge_parameters()})
    for (const ParameterInfo& parameter : table)
      if (parameter.get(options) != parameter.default_value) add(parameter);
  return arguments;
}

nb::dict default_arguments() {
  const VideoOptions video;
  nb::dict arguments;
  for (const ParameterInfo& parameter : common_parameters())
    arguments[parameter.name.c_str()] = to_python(parameter, parameter.default_value);
  arguments["method"] = name_of(Options{}.method);
  arguments["stable_ids"] = video.stable_ids;
  arguments["smoothing"] = nb::float_(nb::cast(to_text(video.smoothing)));
  arguments["in_flight"] = video.in_flight;
  arguments["matrix"] = kMatrices[int(Nv12View().matrix)];
  arguments["full_range"] = Nv12View().full_range;
  return arguments;
}

}  // namespace

void bind_options(nb::module_& module) {
  nb::class_<Options>(module, "Options")
      .def("__init__",
           [](Options* place, const nb::dict& keywords) {
             new (place) Options(with_values({}, to_values(keywords), Spelling::keywords));
           })
      .def_prop_ro("method", [](const Options& self) { return name_of(self.method); });
  nb::class_<Variants>(module, "Variants")
      .def("__init__", init_variants)
      .def("__len__", [](const Variants& self) { return self.all.size(); })
      .def_prop_ro("method",
                   [](const Variants& self) { return name_of(self.all[0].options.method); });
  module.attr("defaults") = default_arguments();
  module.def("methods", describe_methods);
  module.def("takes", [](std::string_view method, std::string_view name) {
    return method_info(method).takes(name);
  });
  module.def("presets", describe_presets);
  module.def("preset", preset_arguments);
}

}  // namespace felzen::python
