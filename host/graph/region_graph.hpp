#pragma once

#include <span>
#include <vector>

#include <felzen/merge_tree.hpp>
#include "cuda/regions/description.hpp"

namespace felzen {

/// Regions that merge. It keeps their description up to date, and records the tree.
///
/// Borders keep their numbers. Two neighbours share exactly one open border, whose `a` and `b` name
/// them. A border closes when its two sides merge, or when it is added to another.
class RegionGraph {
 public:
  explicit RegionGraph(Description leaves);

  const Description& description() const { return description_; }
  const Adjacency& border(u32 index) const { return description_.borders[index]; }
  bool is_open(u32 index) const { return border(index).length > 0; }
  const MergeTree& tree() const& { return tree_; }
  MergeTree tree() && { return std::move(tree_); }

  /// The region that now holds a leaf.
  u32 find(u32 leaf) { return tree_.find(leaf); }
  /// The open border that this one is now part of, or `kNone` if its two sides have merged.
  u32 heir(u32 index) { return slot(find(border(index).a), find(border(index).b)); }

  // The spans that these two return last until the next call of either.

  /// A region's open borders, in no particular order.
  std::span<const u32> borders_of(u32 region);

  struct Joint {
    u32 region;                      ///< One of the two names.
    std::span<const u32> inherited;  ///< The open borders that came from the other, or grew by its.
  };
  /// Merges the regions that hold two leaves, if they differ. Only the shorter list of borders is
  /// walked, so a background takes in any number of specks in linear time.
  Joint join(u32 a, u32 b, float cost);

 private:
  /// Of border i, end 2i is at its region a and end 2i + 1 at its region b. A region's list also
  /// holds ends of closed borders, until `borders_of` meets them.
  struct EndList {
    u32 first = kNone;
    u32 length = 0;
  };
  struct Links {
    u32 next_end[2];
    u32 next_in_bucket = kNone;
  };

  u32& next_end(u32 end) { return links_[end / 2].next_end[end % 2]; }
  void enlist(u32 end, u32 region);
  /// Where the hash table holds the open border between two regions, or `kNone` in its place.
  u32& slot(u32 a, u32 b);
  void hand_over(u32 end, u32 region);

  Description description_;
  MergeTree tree_;
  // Lists and buckets are chained through `links_`, so that no region or border allocates. A closed
  // border stays in its bucket, which saves a search.
  std::vector<EndList> ends_;
  std::vector<u32> buckets_;
  std::vector<Links> links_;
  std::vector<u32> found_;
};

}  // namespace felzen
