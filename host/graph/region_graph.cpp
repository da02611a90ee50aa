#include "host/graph/region_graph.hpp"

#include <utility>

#include "cuda/core/edge.hpp"

namespace felzen {

RegionGraph::RegionGraph(Description leaves)
    : description_(std::move(leaves)),
      tree_(description_.regions()),
      ends_(description_.regions()),
      buckets_(2 * description_.borders.size(), kNone),
      links_(description_.borders.size()) {
  for (u32 index = 0; index < links_.size(); ++index) {
    enlist(2 * index, border(index).a);
    enlist(2 * index + 1, border(index).b);
    slot(border(index).a, border(index).b) = index;
  }
}

std::span<const u32> RegionGraph::borders_of(u32 region) {
  found_.clear();
  for (u32* end = &ends_[region].first; *end != kNone;) {
    if (is_open(*end / 2)) {
      found_.push_back(*end / 2);
      end = &next_end(*end);
    } else {
      *end = next_end(*end);
    }
  }
  ends_[region].length = u32(found_.size());
  return found_;
}

RegionGraph::Joint RegionGraph::join(u32 a, u32 b, float cost) {
  u32 kept = find(a);
  u32 gone = find(b);
  if (kept == gone) return {kept, {}};
  if (ends_[kept].length < ends_[gone].length) std::swap(kept, gone);
  tree_.join(kept, gone, cost);
  description_.join_regions(kept, gone);
  found_.clear();
  for (u32 next = std::exchange(ends_[gone], {}).first; next != kNone;) {
    const u32 end = std::exchange(next, next_end(next));
    if (is_open(end / 2)) hand_over(end, kept);
  }
  return {kept, found_};
}

void RegionGraph::enlist(u32 end, u32 region) {
  next_end(end) = std::exchange(ends_[region].first, end);
  ++ends_[region].length;
}

u32& RegionGraph::slot(u32 a, u32 b) {
  const u64 key = unordered_pair(a, b);
  u32* at = &buckets_[u64{hash(key + hash(key))} * buckets_.size() >> 32];
  while (*at != kNone && (unordered_pair(border(*at).a, border(*at).b) != key || !is_open(*at)))
    at = &links_[*at].next_in_bucket;
  return *at;
}

void RegionGraph::hand_over(u32 end, u32 region) {
  const u32 index = end / 2;
  Adjacency& moved = description_.borders[index];
  i32& near = end % 2 ? moved.b : moved.a;
  const u32 far = end % 2 ? moved.a : moved.b;
  if (far == region) {
    moved.length = 0;
    return;
  }
  u32 heir = slot(region, far);
  if (heir == kNone) {
    u32& old_slot = slot(near, far);
    old_slot = std::exchange(links_[index].next_in_bucket, kNone);
    slot(region, far) = heir = index;
    enlist(end, region);
  }
  near = i32(region);
  if (heir != index) description_.join_borders(heir, index);
  found_.push_back(heir);
}

}  // namespace felzen
