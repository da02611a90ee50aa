// Options, and what there is to choose from: methods, presets and defaults.
#pragma once

#include <nanobind/nanobind.h>

#include <felzen/variants.hpp>

namespace felzen::python {

/// Parsed once, and kept by Python.
struct Variants {
  std::vector<Variant> all;
};

void bind_options(nanobind::module_& module);

}  // namespace felzen::python
