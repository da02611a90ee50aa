// The segmentation methods, described well enough for an interface to offer them unaided.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <felzen/parameters.hpp>

namespace felzen {

struct MethodInfo {
  AnyMethod defaults;
  std::string name = std::string(name_of(defaults));
  std::string summary;
  std::vector<ParameterInfo> parameters{};
  /// Those that it takes of k, min_size and connectivity.
  std::vector<std::string> fh_parameters{};
  /// What sets how coarse the result is: "k", or one of `parameters`.
  std::string scale;
  /// Values of it that cover the useful range, from fine to coarse.
  std::vector<double> scale_sweep;
  /// Roughly, its CPU time over that of fh. It tells when a GPU is worth starting.
  double relative_cost = 1;
  /// Its workspace on a CPU for noise, which is the worst content, with a margin.
  double most_bytes_per_pixel;

  /// Whether that is one of `parameters` or `fh_parameters`.
  bool takes(std::string_view parameter) const;
  /// Its own, a common one or one of merging; null if there is none of that name.
  const ParameterInfo* find(std::string_view parameter) const;
};

/// Those that this build has.
std::span<const MethodInfo> methods();
/// These throw `InvalidInput` for any other, and say what there is or what the build lacks.
const MethodInfo& method_info(std::string_view name);
const MethodInfo& method_info(const AnyMethod& method);

}  // namespace felzen
