// Named recipes: a method, its settings and the merging that follows it.
#pragma once

#include <optional>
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

/// What a caller sets beside a preset.
struct PresetChanges {
  std::optional<std::string> method{};
  decltype(Options::parameters) parameters{};
  bool markers = false;  ///< The images will have markers.
};

/// A preset's options with the changes made, less those of its parameters that the changes leave
/// without effect. Throws `InvalidInput`, listing the names.
Options preset(std::string_view name, const PresetChanges& changes = {});

}  // namespace felzen
