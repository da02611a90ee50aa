#include "host/methods/merge_settings.hpp"

#include <algorithm>
#include <array>

#include <felzen/error.hpp>
#include <felzen/limits.hpp>

#include "host/base/text.hpp"

namespace felzen::merging {
namespace {

// In the order of their enumerations.
constexpr std::array<std::string_view, 4> kRules = {"none", "distance", "msrm", "greedy"};
constexpr std::array<std::string_view, 3> kDescriptors = {"sumdiff", "diff", "colour"};
constexpr std::array kUsualSimilarity = {0.8, 0.95, 0.5};

struct Use {
  std::string_view name;
  Rule rule;
  bool stops;  ///< It says when to stop, as `merge_to` and markers do.
};
constexpr Use kUses[] = {{"merge_alpha", Rule::distance, true},
                         {"merge_size", Rule::distance, true},
                         {"merge_descriptor", Rule::msrm, false},
                         {"merge_similarity", Rule::msrm, true},
                         {"merge_cost", Rule::greedy, true}};

template <class Enumeration, class Words>
Enumeration chosen(const Words& words, const Value& value) {
  return Enumeration(std::ranges::find(words, value.word) - words.begin());
}

u32 target_of(const Options& options) { return u32(options.parameter("merge_to").number); }

bool is_changed(const Options& options, std::string_view name) {
  const std::vector<ParameterInfo>& known = method_info(options.method).parameters;
  return options.parameter(name) !=
         std::ranges::find(known, name, &ParameterInfo::name)->default_value;
}

Rule rule_of(const Options& options, bool guided) {
  if (options.parameters.contains("merge")) return chosen<Rule>(kRules, options.parameter("merge"));
  if (guided) return Rule::msrm;
  return target_of(options) ? Rule::greedy : Rule::none;
}

}  // namespace

std::vector<ParameterInfo> parameters() {
  return {
      {.name = "merge",
       .help = "Merge the segments afterwards: distance joins those of like colour, msrm those of "
               "like histograms, and greedy builds objects. merge_to alone implies greedy, and "
               "markers imply msrm",
       .default_value = "none",
       .words = {kRules.begin(), kRules.end()}},
      {"merge_to", "Merge until exactly this many segments are left; 0 stops by a threshold", 0, 0,
       kMaxPixels, true},
      {"merge_alpha",
       "distance: the threshold is the mean distance less this many standard deviations. Lower "
       "merges more",
       1, -100, 100},
      {"merge_size", "distance: segments of fewer pixels join their closest neighbour", 10, 0,
       kMaxPixels, true},
      {.name = "merge_descriptor",
       .help = "msrm: histograms of neighbouring pixels' sums and differences (sumdiff), of "
               "differences alone (diff), or of colours (colour)",
       .default_value = "sumdiff",
       .words = {kDescriptors.begin(), kDescriptors.end()}},
      {.name = "merge_similarity",
       .help = "msrm: the least similarity that merges, where 1 is alike. Lower merges more; auto "
               "is 0.8 for sumdiff, 0.95 for diff and 0.5 for colour",
       .default_value = "auto",
       .least = 0,
       .greatest = 2,
       .words = {"auto"}},
      {"merge_cost", "greedy: the greatest cost that merges. Higher gives fewer segments", 1, 0,
       1e9},
  };
}

bool wanted(const Options& options) {
  if (options.parameters.empty()) return false;
  return rule_of(options, false) != Rule::none || is_changed(options, "merge_descriptor");
}

void check(const Options& options) {
  if (options.parameters.empty()) return;
  // Without a rule, a descriptor awaits markers, whose absence shows when an image arrives.
  const bool awaits_markers = is_changed(options, "merge_descriptor") &&
                              !options.parameters.contains("merge") && !target_of(options);
  settings_of(options, awaits_markers);
}

std::string missed_target(int target, int segments) {
  if (target == 0 || segments == target) return {};
  return "merge_to is " + to_text(target) + ", but " +
         (segments < target
              ? "the method left only " + to_text(segments) + " segments: make them finer"
              : "the mask leaves " + to_text(segments) + " areas that share no border");
}

std::optional<std::string> why_unused(const Options& options, std::string_view name, bool guided) {
  const Rule rule = rule_of(options, guided);
  if (name == "merge" && guided && rule != Rule::msrm) return "must be msrm with markers";
  if (name == "merge_to" && target_of(options)) {
    if (guided) return "cannot go with markers, which leave an object and a background";
    if (rule == Rule::none) return "has no effect with merge none";
  }
  const Use* const use = std::ranges::find(kUses, name, &Use::name);
  if (use == std::end(kUses) || !is_changed(options, name)) return std::nullopt;
  if (use->rule != rule) return "needs merge " + std::string(kRules[int(use->rule)]);
  if (use->stops && guided) return "has no effect with markers";
  if (use->stops && target_of(options)) return "has no effect with merge_to";
  return std::nullopt;
}

Settings settings_of(const Options& options, bool guided) {
  for (const auto& [name, value] : options.parameters)
    if (const std::optional<std::string> reason = why_unused(options, name, guided))
      throw InvalidInput(name + ' ' + *reason);
  const auto descriptor = chosen<Descriptor>(kDescriptors, options.parameter("merge_descriptor"));
  const Value& similarity = options.parameter("merge_similarity");
  return {
      .rule = rule_of(options, guided),
      .guided = guided,
      .target = target_of(options),
      .alpha = options.parameter("merge_alpha").number,
      .min_size = u32(options.parameter("merge_size").number),
      .descriptor = descriptor,
      .similarity = similarity.word.empty() ? similarity.number : kUsualSimilarity[int(descriptor)],
      .cost = options.parameter("merge_cost").number};
}

}  // namespace felzen::merging
