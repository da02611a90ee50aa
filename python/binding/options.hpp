// Options, and what there is to choose from: methods, presets and defaults.
#pragma once

#include <nanobind/nanobind.h>

namespace felzen::python {

void bind_options(nanobind::module_& module);

}  // namespace felzen::python
