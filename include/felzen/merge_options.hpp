// The ways of merging a method's segments, each with its parameters. See docs/merging.md.
#pragma once

#include <optional>
#include <string_view>
#include <variant>

namespace felzen {

/// Joins neighbours of like mean colour.
struct DistanceMerging {
  static constexpr std::string_view kName = "distance";
  double alpha = 1;  ///< The threshold is the mean distance less this many standard deviations.
  int size = 10;     ///< Segments of fewer pixels join their closest neighbour.
  bool operator==(const DistanceMerging&) const = default;
};

/// Joins neighbours of like histograms (maximal similarity region merging).
struct MsrmMerging {
  static constexpr std::string_view kName = "msrm";
  enum class Descriptor { sumdiff, diff, colour };
  Descriptor descriptor = Descriptor::sumdiff;
  /// The least similarity that merges, where 1 is alike. Each descriptor has its own default.
  std::optional<double> similarity{};
  bool operator==(const MsrmMerging&) const = default;
};

/// Joins the cheapest pair again and again, which builds objects.
struct GreedyMerging {
  static constexpr std::string_view kName = "greedy";
  double cost = 1;  ///< The greatest cost that merges.
  bool operator==(const GreedyMerging&) const = default;
};

/// Merges only on request: greedily for `Options::merge_to`, and by MSRM for an image with markers.
struct ImpliedMerging {
  static constexpr std::string_view kName = "none";
  MsrmMerging with_markers{};
  bool operator==(const ImpliedMerging&) const = default;
};

/// Never merges, and so refuses `Options::merge_to` and markers.
struct NoMerging {
  static constexpr std::string_view kName = "none";
  bool operator==(const NoMerging&) const = default;
};

using AnyMerging =
    std::variant<ImpliedMerging, NoMerging, DistanceMerging, MsrmMerging, GreedyMerging>;

}  // namespace felzen
