#pragma once

#include <variant>

#include <felzen/options.hpp>

#include "cuda/video/evidence.hpp"

namespace felzen {

/// What the chosen method promises of its segments.
inline SegmentRules rules_of(const Options& options) {
  // Methods without a minimum size still gain from losing the specks that smoothing would leave.
  const int least = Options{}.min_size;
  const auto of_method = [&]<class Method>(const Method& method) -> SegmentRules {
    if constexpr (std::is_same_v<Method, Fh> || std::is_same_v<Method, FhChannels>)
      return {options.connectivity, true, options.min_size};
    else if constexpr (std::is_same_v<Method, FhKnn>)
      return {options.connectivity, method.split_connected, options.min_size};
    else if constexpr (std::is_same_v<Method, Ers>)
      return {options.connectivity, true, least, !options.merges()};
    else if constexpr (std::is_same_v<Method, Slic>)
      return {4, method.connected, least, !options.merges()};
    else if constexpr (requires { method.label_by; })
      return {4, method.label_by == LabelBy::region, least};
    else
      return {4, true, least};
  };
  return std::visit(of_method, options.method);
}

}  // namespace felzen
