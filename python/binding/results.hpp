#pragma once

#include "python/binding/workspace.hpp"

namespace felzen::python {

/// Adds what is built on labels: tables, trees, proposals, polygons and masks.
void bind_results(nb::module_& module, nb::class_<Workspace>& workspace);

}  // namespace felzen::python
