// Named recipes: a method, its settings and the merging that follows it.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include <felzen/options.hpp>

namespace felzen {

struct PresetInfo {
  std::string name;
  std::string summary;
  Options options;
};

std::span<const PresetInfo> presets();

/// Throws `InvalidInput`, listing the names.
Options preset(std::string_view name);

}  // namespace felzen
