#include "host/methods/merge_settings.hpp"

#include <array>

#include <felzen/parameters.hpp>

#include "host/base/text.hpp"

namespace felzen::merging {
namespace {

constexpr std::array kUsualSimilarity = {0.8, 0.95, 0.5};  // By descriptor.

AnyMerging in_force(const Options& options, bool guided) {
  const auto* const implied = std::get_if<ImpliedMerging>(&options.merge);
  if (!implied) return options.merge;
  if (guided) return implied->with_markers;
  return options.merge_to ? AnyMerging(GreedyMerging{}) : NoMerging{};
}

Settings with(Settings settings, const DistanceMerging& way) {
  settings.rule = Rule::distance;
  settings.alpha = way.alpha;
  settings.min_size = way.size;
  return settings;
}

Settings with(Settings settings, const MsrmMerging& way) {
  settings.rule = Rule::msrm;
  settings.descriptor = way.descriptor;
  settings.similarity = way.similarity.value_or(kUsualSimilarity[int(way.descriptor)]);
  return settings;
}

Settings with(Settings settings, const GreedyMerging& way) {
  settings.rule = Rule::greedy;
  settings.cost = way.cost;
  return settings;
}

Settings with(Settings settings, const auto& /*none*/) { return settings; }

}  // namespace

std::string missed_target(int target, int segments) {
  if (target == 0 || segments == target) return {};
  return "merge_to is " + to_text(target) + ", but " +
         (segments < target
              ? "the method left only " + to_text(segments) + " segments: make them finer"
              : "the mask leaves " + to_text(segments) + " areas that share no border");
}

void check_effect(const Options& options, const std::string& name, bool guided) {
  for (const MergingInfo& way : ways_of_merging()) {
    const auto parameter = std::ranges::find(way.parameters, name, &ParameterInfo::name);
    if (parameter == way.parameters.end()) continue;
    if (way.defaults.index() != in_force(options, guided).index())
      throw InvalidInput(name + " needs merge " + std::string(name_of(way.defaults)));
    if (parameter->is_threshold && (guided || options.merge_to))
      throw InvalidInput(name + " has no effect with " + (guided ? "markers" : "merge_to"));
  }
}

Options for_whole_tree(Options options) {
  if (const auto* const msrm = std::get_if<MsrmMerging>(&options.merge))
    options.merge = MsrmMerging{.descriptor = msrm->descriptor};
  else if (std::holds_alternative<DistanceMerging>(options.merge))
    options.merge = DistanceMerging{};
  else
    options.merge = GreedyMerging{};
  options.merge_to = 1;
  return options;
}

Settings settings_of(const Options& options, bool guided) {
  const Settings bare{.rule = Rule::none, .guided = guided, .target = u32(options.merge_to)};
  const Settings settings =
      std::visit([&](const auto& way) { return with(bare, way); }, in_force(options, guided));
  if (guided && settings.rule != Rule::msrm) throw InvalidInput("merge must be msrm with markers");
  if (guided && settings.target)
    throw InvalidInput("merge_to cannot go with markers, which leave an object and a background");
  if (settings.target && settings.rule == Rule::none)
    throw InvalidInput("merge_to has no effect with merge none");
  for (const ParameterInfo& parameter : merge_parameters())
    if (parameter.get(options) != parameter.default_value)
      check_effect(options, parameter.name, guided);
  return settings;
}

}  // namespace felzen::merging
