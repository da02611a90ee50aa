#include <felzen/options.hpp>

#include <felzen/methods.hpp>

#include "host/methods/merge_settings.hpp"

namespace felzen {

static_assert(std::is_trivially_copyable_v<Options>, "options are copied for each frame");

bool Options::merges() const {
  return merge_to != 0 || (merge != AnyMerging{} && !std::holds_alternative<NoMerging>(merge));
}

void Options::validate() const {
  const auto check = [&](std::span<const ParameterInfo> table) {
    for (const ParameterInfo& parameter : table) parameter.check(parameter.get(*this));
  };
  check(common_parameters());
  check(method_info(method).parameters);
  if (!merges()) return;
  check(merge_parameters());
  // The descriptor of implied merging awaits markers, whose absence shows when an image arrives.
  const auto* const implied = std::get_if<ImpliedMerging>(&merge);
  merging::settings_of(*this, implied && !merge_to && !implied->with_markers.similarity);
}

}  // namespace felzen
