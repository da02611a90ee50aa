// The parameters that every method has for the merging that may follow it.
#pragma once

#include <optional>
#include <vector>

#include <felzen/methods.hpp>

#include "host/base/numbers.hpp"

namespace felzen::merging {

enum class Rule { none, distance, msrm, greedy };
enum class Descriptor { sumdiff, diff, colour };

struct Settings {
  Rule rule;
  bool guided;  ///< By markers.
  u32 target;   ///< The number of regions to leave, or 0.
  double alpha;
  u32 min_size;
  Descriptor descriptor;
  double similarity;
  double cost;
};

std::vector<ParameterInfo> parameters();

/// Whether the options alone, without markers, ask for merging. Allocates nothing.
bool wanted(const Options& options);

/// A warning if `merge_to` was not met, and otherwise empty.
std::string missed_target(int target, int segments);

/// Why a given parameter would have no effect, if so.
std::optional<std::string> why_unused(const Options& options, std::string_view name, bool guided);

/// These throw `InvalidInput` for a parameter that is not at its default and would have no effect.
void check(const Options& options);
Settings settings_of(const Options& options, bool guided);

}  // namespace felzen::merging
