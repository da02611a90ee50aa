#pragma once

#include <nanobind/nanobind.h>

namespace felzen::python {

/// Adds the command's reader, writer and batches, in builds that have the command.
void bind_files(nanobind::module_& module);

}  // namespace felzen::python
