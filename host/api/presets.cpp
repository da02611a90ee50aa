#include <felzen/presets.hpp>

#include "host/base/text.hpp"

namespace felzen {

std::span<const PresetInfo> presets() {
  static const PresetInfo kPresets[] = {
      {"objects",
       "A few regions as people would draw them: fine FH, then greedy merging",
       {.sigma = 0.8f, .k = 60, .min_size = 40, .merge = GreedyMerging{}}},
      {"grains",
       "Rock cuttings, pebbles and grains: prefilter, ERS with symmetry, then MSRM",
       {.sigma = 0,
        .method = Ers{.symmetry = 0.5, .prefilter = 1},
        .merge = MsrmMerging{.similarity = 0.9}}},
  };
  return kPresets;
}

Options preset(std::string_view name) {
  return presets()[place_of("preset", presets(), name, &PresetInfo::name)].options;
}

}  // namespace felzen
