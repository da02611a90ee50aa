// Turns the options of merging into what its algorithms take.
#pragma once

#include <string>

#include <felzen/options.hpp>

#include "host/base/numbers.hpp"

namespace felzen::merging {

enum class Rule { none, distance, msrm, greedy };
using Descriptor = MsrmMerging::Descriptor;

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

/// A warning if `merge_to` was not met, and otherwise empty.
std::string missed_target(int target, int segments);

/// Throws `InvalidInput` if that parameter of a way of merging would have no effect.
void check_effect(const Options& options, const std::string& name, bool guided);

/// The options of a whole tree: their way of merging or else greedy, and nothing that stops it.
Options for_whole_tree(Options options);

/// Throws `InvalidInput` for a parameter that is not at its default and would have no effect.
Settings settings_of(const Options& options, bool guided);

}  // namespace felzen::merging
