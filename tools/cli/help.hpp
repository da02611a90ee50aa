#pragma once

#include <string>

#include "tools/cli/commands.hpp"

namespace felzen::cli {

/// CLI11 does not list this group's flags. Methods may share a flag but not its help, so
/// `help_on_methods` lists it under each.
inline constexpr const char* kMethodGroup = "Methods";

/// Makes the help of `app`, and of the commands added to it later, start with examples.
void set_help_format(CLI::App& app);

/// The presets, methods and ways of merging, each with its parameters.
std::string help_on_methods(bool with_lists);

}  // namespace felzen::cli
