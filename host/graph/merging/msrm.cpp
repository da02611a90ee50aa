#include "host/graph/merging/msrm.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <tuple>

#include "host/base/radix_sort.hpp"
#include "host/graph/merging/groups.hpp"

namespace felzen::merging {
namespace {

// Similarities are compared in these steps, so that rounding does not part equal histograms.
constexpr double kSteps = 1 << 18;

struct Link {
  u32 a;
  u32 b;
  u32 steps = 0;

  u64 key() const { return unordered_pair(a, b); }
  // Ties go by a hash: in the order of labels, a flat area would merge one pair per round.
  auto rank() const { return std::tuple(steps, hash(key() + hash(key())), key()); }
  bool beats(const Link& other) const {
    return steps != other.steps ? steps > other.steps : rank() > other.rank();
  }
};

/// The region graph as merging changes it. Links stay as they are until `next_round`.
class Rounds {
 public:
  Rounds(const RegionGraph& graph, Similarity& similarity)
      : similarity_(similarity),
        groups_(graph),
        changed_(graph.regions(), true),
        ends_(graph.regions()) {
    for (const Adjacency& border : graph.borders) links_.push_back({u32(border.a), u32(border.b)});
    next_round();
  }

  const std::vector<Link>& links() const { return links_; }
  u32 neighbours(u32 region) const { return ends_[region].neighbours; }
  bool is_best_of(const Link& link, u32 region) const { return ends_[region].best == &link; }
  Groups& groups() { return groups_; }

  /// Returns whether they were apart. The group of `kept` keeps its root.
  bool join(u32 kept, u32 gone) {
    kept = groups_.find(kept);
    gone = groups_.find(gone);
    if (kept == gone) return false;
    groups_.join(kept, gone);
    similarity_.join(kept, gone);
    changed_[kept] = changed_[gone] = true;
    return true;
  }

  void next_round() {
    std::vector<u64> stale;
    std::erase_if(links_, [&](const Link& link) {
      if (!changed_[link.a] && !changed_[link.b]) return false;
      const u32 a = groups_.find(link.a);
      const u32 b = groups_.find(link.b);
      if (a != b) stale.push_back(unordered_pair(a, b));
      return true;
    });
    sort_by_halves(stale, std::identity{});
    stale.erase(std::ranges::unique(stale).begin(), stale.end());
    for (const u64 key : stale) {
      const auto a = u32(key >> 32);
      const auto b = u32(key);
      links_.push_back({a, b, u32(std::lround(lesser(similarity_.between(a, b), 1.f) * kSteps))});
      changed_[a] = changed_[b] = false;
    }
    for (const Link& link : links_) ends_[link.a] = ends_[link.b] = {};
    for (const Link& link : links_) {
      for (End* const end : {&ends_[link.a], &ends_[link.b]}) {
        ++end->neighbours;
        if (!end->best || link.beats(*end->best)) end->best = &link;
      }
    }
  }

 private:
  struct End {
    const Link* best = nullptr;
    u32 neighbours = 0;
  };

  Similarity& similarity_;
  Groups groups_;
  std::vector<u8> changed_;
  std::vector<End> ends_;
  std::vector<Link> links_;
};

// The pairs that merge in this round, best first. A background with thousands of islands would
// need a round for each, so a region takes one more of those that choose it per `kCrowd`
// neighbours.
std::vector<Link> chosen_pairs(const Rounds& rounds, double least) {
  constexpr u32 kCrowd = 64;
  const auto beats = [](const Link& a, const Link& b) { return a.beats(b); };
  std::vector<Link> pairs;
  std::vector<Link> suitors;  // With the crowded region as a.
  for (const Link& link : rounds.links()) {
    if (link.steps < least * kSteps) continue;
    const bool a_chooses = rounds.is_best_of(link, link.a);
    const bool b_chooses = rounds.is_best_of(link, link.b);
    if (a_chooses && b_chooses)
      pairs.push_back(link);
    else if (b_chooses && rounds.neighbours(link.a) >= kCrowd)
      suitors.push_back(link);
    else if (a_chooses && rounds.neighbours(link.b) >= kCrowd)
      suitors.push_back({link.b, link.a, link.steps});
  }
  radix_sort(suitors, [](const Link& link) { return link.a; });
  for (auto first = suitors.begin(); first != suitors.end();) {
    const auto end = std::ranges::upper_bound(first, suitors.end(), first->a, {}, &Link::a);
    const auto unlucky = std::ranges::next(first, rounds.neighbours(first->a) / kCrowd, end);
    std::nth_element(first, unlucky, end, beats);
    pairs.insert(pairs.end(), first, unlucky);
    first = end;
  }
  std::ranges::sort(pairs, beats);
  return pairs;
}

// Until none is left, unmarked regions join their most similar neighbour if that is of this kind.
bool absorb_into(Marker kind, Rounds& rounds, std::span<const Marker> markers) {
  for (bool any = false;; any = true) {
    bool joined = false;
    const auto offer = [&](const Link& link, u32 region, u32 neighbour) {
      if (markers[region] == Marker::none && markers[neighbour] == kind &&
          rounds.is_best_of(link, region))
        joined |= rounds.join(neighbour, region);
    };
    for (const Link& link : rounds.links()) {
      offer(link, link.a, link.b);
      offer(link, link.b, link.a);
    }
    if (!joined) return any;
    rounds.next_round();
  }
}

}  // namespace

std::vector<i32> merge_most_similar(const RegionGraph& graph, Similarity& similarity, double least,
                                    u32 target) {
  Rounds rounds(graph, similarity);
  for (u32 regions = graph.regions(); regions > target; rounds.next_round()) {
    const std::vector<Link> pairs = chosen_pairs(rounds, least);
    if (pairs.empty()) break;
    for (const Link& pair : pairs)
      if (regions > target) regions -= u32{rounds.join(pair.a, pair.b)};
  }
  return rounds.groups().roots();
}

std::vector<i32> separate_object(const RegionGraph& graph, Similarity& similarity,
                                 std::span<const Marker> markers) {
  Rounds rounds(graph, similarity);
  for (bool changed = true; changed;) {
    absorb_into(Marker::background, rounds, markers);
    changed = absorb_into(Marker::none, rounds, markers);
  }
  std::vector<i32> sides = rounds.groups().roots();
  for (i32& side : sides) side = markers[side] != Marker::background;
  return sides;
}

}  // namespace felzen::merging
