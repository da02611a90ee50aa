#include <felzen/limits.hpp>

#include "host/methods/fields.hpp"

namespace felzen {
namespace {

ParameterInfo choice_of_merging() {
  ParameterInfo info{.name = "merge",
                     .help =
                         "How neighbouring segments are merged afterwards. Without it, a number "
                         "to merge to implies greedy, and markers imply msrm",
                     .default_value = "none",
                     .words = {"none"}};
  for (const MergingInfo& way : ways_of_merging()) info.words.emplace_back(name_of(way.defaults));
  info.get = [](const Options& options) { return std::string(name_of(options.merge)); };
  info.store = [](Options& options, const Value& value) {
    AnyMerging chosen = NoMerging{};
    for (const MergingInfo& way : ways_of_merging())
      if (name_of(way.defaults) == std::get<std::string>(value)) chosen = way.defaults;
    if (chosen.index() != options.merge.index()) options.merge = chosen;
  };
  return info;
}

}  // namespace

std::span<const MergingInfo> ways_of_merging() {
  static const MergingInfo kWays[] = {
      {"Joins segments of like mean colour, to clean up specks",
       DistanceMerging{},
       {threshold(field(&DistanceMerging::alpha, "merge_alpha",
                        "The threshold is the mean distance less this many standard deviations. "
                        "Lower merges more",
                        -100, 100)),
        threshold(field(&DistanceMerging::size, "merge_size",
                        "Segments of fewer pixels join their closest neighbour", 0, kMaxPixels))}},
      {"Joins segments of like histograms, for textures and markers",
       MsrmMerging{},
       {field(&MsrmMerging::descriptor, "merge_descriptor",
              "Histograms of neighbouring pixels' sums and differences, of their differences "
              "alone, or of colours",
              {"sumdiff", "diff", "colour"}),
        threshold(field(&MsrmMerging::similarity, "merge_similarity",
                        "The least similarity that merges, where 1 is alike. Lower merges more; "
                        "auto is 0.8 for sumdiff, 0.95 for diff and 0.5 for colour",
                        0, 2))}},
      {"Joins the cheapest pair again and again, to build objects",
       GreedyMerging{},
       {threshold(field(&GreedyMerging::cost, "merge_cost",
                        "The greatest cost that merges. Higher gives fewer segments", 0, 1e9))}},
  };
  return kWays;
}

std::span<const ParameterInfo> merge_parameters() {
  static const std::vector<ParameterInfo> kParameters = [] {
    std::vector all{choice_of_merging(),
                    field(&Options::merge_to, "merge_to",
                          "Merge until exactly this many segments are left. 0 stops at a threshold",
                          0, kMaxPixels)};
    for (const MergingInfo& way : ways_of_merging())
      all.insert(all.end(), way.parameters.begin(), way.parameters.end());
    return all;
  }();
  return kParameters;
}

}  // namespace felzen
