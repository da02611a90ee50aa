// Refuses options that would have no effect, and names the one to use.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include <felzen/methods.hpp>

namespace felzen {

/// How an interface writes an option: "--merge-to 5" or "merge_to=5".
enum class Spelling { flags, keywords };

/// `name` is k, min_size, connectivity or a parameter.
bool takes(const MethodInfo& method, std::string_view name);

/// Throws `InvalidInput` if the method has no use for one of the `given` options. Names that no
/// method knows, and the parameters of merging, are left to `Options::validate`.
void check_effects(const Options& options, std::span<const std::string> given, Spelling spelling);

}  // namespace felzen
