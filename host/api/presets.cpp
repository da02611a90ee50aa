#include <felzen/presets.hpp>

#include <algorithm>
#include <vector>

#include <felzen/methods.hpp>

#include "host/base/text.hpp"
#include "host/methods/merge_settings.hpp"

namespace felzen {

std::span<const PresetInfo> presets() {
  static const PresetInfo kPresets[] = {
      {"objects",
       "A few regions as people would draw them: fine FH, then greedy merging",
       {.sigma = 0.8f, .k = 60, .min_size = 40, .parameters = {{"merge", "greedy"}}}},
      {"grains",
       "Rock cuttings, pebbles and grains: prefilter, ERS with symmetry, then MSRM",
       {.sigma = 0,
        .method = "ers",
        .parameters =
            {{"prefilter", 1}, {"symmetry", 0.5}, {"merge", "msrm"}, {"merge_similarity", 0.9}}}},
  };
  return kPresets;
}

Options preset(std::string_view name, const PresetChanges& changes) {
  Options options = presets()[place_of("preset", presets(), name, &PresetInfo::name)].options;
  if (changes.method) options.method = *changes.method;
  const std::vector<ParameterInfo>& known = method_info(options.method).parameters;
  const auto is_own = [&](const std::string& key) { return !changes.parameters.contains(key); };
  for (const auto& [key, value] : changes.parameters) options.parameters[key] = value;
  if (changes.markers && is_own("merge")) options.parameters["merge"] = "msrm";
  const Options whole = options;
  std::erase_if(options.parameters, [&](const auto& entry) {
    return is_own(entry.first) && (!std::ranges::count(known, entry.first, &ParameterInfo::name) ||
                                   merging::why_unused(whole, entry.first, changes.markers));
  });
  return options;
}

}  // namespace felzen
