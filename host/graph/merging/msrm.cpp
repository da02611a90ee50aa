#include "host/graph/merging/msrm.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <tuple>

#include "cuda/core/edge.hpp"
#include "host/base/radix_sort.hpp"
#include "host/graph/region_graph.hpp"

namespace felzen::merging {
namespace {

// Similarities are compared in these steps, so that rounding does not part equal histograms.
constexpr double kSteps = 1 << 18;

struct Link {
  u32 a;
  u32 b;
  u32 steps;
  u32 border;

  u64 key() const { return unordered_pair(a, b); }
  // Ties go by a hash: in the order of labels, a flat area would merge one pair per round.
  auto rank() const { return std::tuple(steps, hash(key() + hash(key())), key()); }
  bool beats(const Link& other) const {
    return steps != other.steps ? steps > other.steps : rank() > other.rank();
  }
};

/// The graph as it stood when the round began, with each region's most similar neighbour.
///
/// Links call a joint region by the name of the one that was joined to, which carries its marker
/// and breaks its ties. The graph's own name for it may be the other's.
class Rounds {
 public:
  Rounds(Description leaves, Similarity similarity)
      : graph_(std::move(leaves)),
        similarity_(similarity),
        names_(graph_.tree().leaves()),
        changed_(names_.size()),
        ends_(names_.size()) {
    std::iota(names_.begin(), names_.end(), 0);
    links_.reserve(graph_.description().borders.size());
    for (u32 border = 0; border < graph_.description().borders.size(); ++border)
      links_.push_back(link_across(border));
    find_best_links();
  }

  const std::vector<Link>& links() const { return links_; }
  u32 neighbours(u32 region) const { return ends_[region].neighbours; }
  bool is_best_of(const Link& link, u32 region) const { return ends_[region].best == &link; }
  u32 name_of(u32 leaf) { return names_[graph_.find(leaf)]; }
  RegionGraph& graph() { return graph_; }

  /// Returns whether they were apart.
  bool join(u32 host, u32 guest, u32 steps) {
    const u32 a = graph_.find(host);
    const u32 b = graph_.find(guest);
    if (a == b) return false;
    changed_[names_[a]] = changed_[names_[b]] = true;
    names_[graph_.join(a, b, float(1 - steps / kSteps)).region] = names_[a];
    return true;
  }

  void next_round() {
    std::vector<Link> renewed;
    std::erase_if(links_, [&](const Link& link) {
      if (!changed_[link.a] && !changed_[link.b]) return false;
      if (graph_.is_open(link.border)) renewed.push_back(link_across(link.border));
      return true;
    });
    // With markers, links are joined in this order, which decides how large histograms round.
    sort_by_halves(renewed, [](const Link& link) { return link.key(); });
    for (const Link& link : renewed) changed_[link.a] = changed_[link.b] = false;
    links_.insert(links_.end(), renewed.begin(), renewed.end());
    find_best_links();
  }

 private:
  struct End {
    const Link* best = nullptr;
    u32 neighbours = 0;
  };

  Link link_across(u32 border) const {
    const auto [a, b, length] = graph_.border(border);
    const float alike = lesser(similarity_(graph_.description(), a, b), 1.f);
    return {lesser(names_[a], names_[b]), greater(names_[a], names_[b]),
            u32(std::lround(alike * kSteps)), border};
  }

  void find_best_links() {
    for (const Link& link : links_) ends_[link.a] = ends_[link.b] = {};
    for (const Link& link : links_) {
      for (End* const end : {&ends_[link.a], &ends_[link.b]}) {
        ++end->neighbours;
        if (!end->best || link.beats(*end->best)) end->best = &link;
      }
    }
  }

  RegionGraph graph_;
  Similarity similarity_;
  std::vector<u32> names_;  ///< By the graph's name.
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
      suitors.push_back({link.b, link.a, link.steps, link.border});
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
        joined |= rounds.join(neighbour, region, link.steps);
    };
    for (const Link& link : rounds.links()) {
      offer(link, link.a, link.b);
      offer(link, link.b, link.a);
    }
    if (!joined) return any;
    rounds.next_round();
  }
}

float mean_overlap(const Histograms& histograms, u32 a, u32 b, u32 red) {
  return (histograms.overlap(a, b, red) + histograms.overlap(a, b, red + 1) +
          histograms.overlap(a, b, red + 2)) /
         3;
}

}  // namespace

float colour_similarity(const Description& regions, u32 a, u32 b) {
  return float(regions.palettes[a].overlap(regions.palettes[b]) /
               std::sqrt(double(regions.areas[a]) * regions.areas[b]));
}

float difference_similarity(const Description& regions, u32 a, u32 b) {
  return mean_overlap(regions.histograms, a, b, descriptors::kDifferences);
}

float sum_and_difference_similarity(const Description& regions, u32 a, u32 b) {
  return difference_similarity(regions, a, b) *
         mean_overlap(regions.histograms, a, b, descriptors::kSums);
}

MergeTree merge_most_similar(Description leaves, Similarity similarity, double least, u32 target) {
  Rounds rounds(std::move(leaves), similarity);
  for (const MergeTree& tree = rounds.graph().tree(); tree.regions() > target;
       rounds.next_round()) {
    const std::vector<Link> pairs = chosen_pairs(rounds, least);
    if (pairs.empty()) break;
    for (const Link& pair : pairs)
      if (tree.regions() > target) rounds.join(pair.a, pair.b, pair.steps);
  }
  return std::move(rounds.graph()).tree();
}

std::vector<i32> separate_object(Description leaves, Similarity similarity,
                                 std::span<const Marker> markers) {
  Rounds rounds(std::move(leaves), similarity);
  for (bool changed = true; changed;) {
    absorb_into(Marker::background, rounds, markers);
    changed = absorb_into(Marker::none, rounds, markers);
  }
  std::vector<i32> sides(markers.size());
  for (u32 leaf = 0; leaf < sides.size(); ++leaf)
    sides[leaf] = markers[rounds.name_of(leaf)] != Marker::background;
  return sides;
}

}  // namespace felzen::merging
