// The segmentation methods, described well enough for an interface to offer them unaided.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <felzen/options.hpp>

namespace felzen {

/// One entry of `Options::parameters`.
struct ParameterInfo {
  std::string name;  ///< In snake_case. The command line spells it with dashes.
  std::string help;  ///< With its units, and which way it pushes the result.
  Value default_value;
  double least = 0;
  double greatest = 0;
  bool whole = false;
  /// The choices, if the value is a word. It may then be a number too if `least` < `greatest`.
  std::vector<std::string> words{};
};

struct MethodInfo {
  std::string name;
  std::string summary;
  std::vector<ParameterInfo> parameters;  ///< Its own, then those of merging.
  /// What sets how coarse the result is: "k", or one of `parameters`.
  std::string scale;
  /// Values of it that cover the useful range, from fine to coarse.
  std::vector<double> scale_sweep;
  /// Roughly, its CPU time over that of fh. It tells when a GPU is worth starting.
  double relative_cost = 1;
};

std::span<const MethodInfo> methods();
/// Throws `InvalidInput`, listing the names.
const MethodInfo& method_info(std::string_view name);

}  // namespace felzen
