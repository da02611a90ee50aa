#include "host/graph/merging/msrm.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <tuple>

#include "cuda/core/edge.hpp"
#include "cuda/regions/descriptors.hpp"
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

  Link reversed() const { return {b, a, steps, border}; }
  u64 key() const { return unordered_pair(a, b); }
  // Ties go by a hash: in the order of labels, a flat area would merge one pair per round.
  u64 rank() const { return u64{steps} << 32 | hash(key() + hash(key())); }
  bool beats(const Link& other) const {
    if (steps != other.steps) return steps > other.steps;
    return std::pair(rank(), key()) > std::pair(other.rank(), other.key());
  }
};

/// The graph's links as they stood when the round began, and each region's most similar neighbour.
///
/// Links call a joint region by the name of the one that was joined to, which carries its marker
/// and breaks its ties. The graph's own name for it may be the other's.
class Rounds {
 public:
  Rounds(RegionGraph& graph, Similarity similarity)
      : graph_(graph),
        similarity_(similarity),
        names_(graph.tree().leaves()),
        changed_in_(names_.size()),
        ends_(names_.size()),
        links_(graph.description().borders.size()) {
    std::ranges::iota(names_, 0);
    for (u32 border = 0; border < links_.size(); ++border) links_[border].border = border;
    next_round();
  }

  const std::vector<Link>& links() const { return links_; }
  u32 neighbours(u32 region) const { return ends_[region].neighbours; }
  /// Its most similar neighbour.
  u32 favourite(u32 region) const { return ends_[region].favourite; }
  /// The last round that changed either of its regions.
  u32 changed_in(const Link& link) const {
    return greater(changed_in_[link.a], changed_in_[link.b]);
  }
  u32 name_of(u32 leaf) { return names_[graph_.find(leaf)]; }

  /// Joins each pair's b to its a while over `target` regions are left, and begins the next round.
  void join(std::span<const Link> pairs, u32 target = 0) {
    for (const Link& pair : pairs) {
      if (graph_.tree().regions() <= target) return;
      const u32 name = name_of(pair.a);
      changed_in_[name] = changed_in_[name_of(pair.b)] = round_;
      names_[graph_.join(pair.a, pair.b, float(1 - pair.steps / kSteps)).region] = name;
    }
    next_round();
  }

 private:
  struct End {
    u64 best_rank = 0;
    u32 favourite = 0;
    u32 neighbours = 0;

    // In the order of `Link::beats`, but with no branch that is hard to predict.
    void meet(u32 neighbour, u64 rank) {
      const bool wins = rank == best_rank ? neighbour > favourite : rank > best_rank;
      *this = {greater(rank, best_rank), select(wins, neighbour, favourite), neighbours + 1};
    }
  };

  // Saves a tenth of the time at 76,000 regions, whose histograms are far beyond the cache.
  void prefetch(const Link& link) const {
    const Histograms& histograms = graph_.description().histograms;
    if (histograms.empty() || changed_in(link) != round_) return;
    histograms.prefetch(graph_.border(link.border).a);
    histograms.prefetch(graph_.border(link.border).b);
  }

  void next_round() {
    constexpr std::size_t kLookAhead = 8;
    u32 kept = 0;
    for (std::size_t i = 0; i < links_.size(); ++i) {
      if (i + kLookAhead < links_.size()) prefetch(links_[i + kLookAhead]);
      Link link = links_[i];
      if (changed_in(link) == round_) {
        if (!graph_.is_open(link.border)) continue;
        const auto [a, b, length] = graph_.border(link.border);
        std::tie(link.a, link.b) = std::minmax(names_[a], names_[b]);
        const float alike = lesser(similarity_(graph_.description(), a, b), 1.f);
        link.steps = u32(alike * kSteps + 0.5);  // NOLINT(bugprone-incorrect-roundings): exact.
      }
      ends_[link.a] = ends_[link.b] = {};
      links_[kept++] = link;
    }
    links_.resize(kept);
    for (const Link& link : links_) {
      const u64 rank = link.rank();
      ends_[link.a].meet(link.b, rank);
      ends_[link.b].meet(link.a, rank);
    }
    ++round_;
  }

  RegionGraph& graph_;
  Similarity similarity_;
  u32 round_ = 0;
  std::vector<u32> names_;  ///< By the graph's name.
  std::vector<u32> changed_in_;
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
    const bool a_chooses = rounds.favourite(link.a) == link.b;
    const bool b_chooses = rounds.favourite(link.b) == link.a;
    if (a_chooses && b_chooses)
      pairs.push_back(link);
    else if (b_chooses && rounds.neighbours(link.a) >= kCrowd)
      suitors.push_back(link);
    else if (a_chooses && rounds.neighbours(link.b) >= kCrowd)
      suitors.push_back(link.reversed());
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
  const auto wants = [&](u32 region, u32 neighbour) {
    return markers[region] == Marker::none && markers[neighbour] == kind &&
           rounds.favourite(region) == neighbour;
  };
  for (bool any = false;; any = true) {
    std::vector<Link> pairs;
    for (const Link& link : rounds.links()) {
      if (wants(link.a, link.b))
        pairs.push_back(link.reversed());
      else if (wants(link.b, link.a))
        pairs.push_back(link);
    }
    if (pairs.empty()) return any;
    // The order decides how the counts of very large histograms round.
    sort_by_halves(pairs, [](const Link& link) { return link.key(); });
    radix_sort(pairs, [&](const Link& link) { return rounds.changed_in(link); });
    rounds.join(pairs);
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
  return mean_overlap(regions.histograms, a, b, descriptors::PixelPairs::kRedDifference);
}

float sum_and_difference_similarity(const Description& regions, u32 a, u32 b) {
  return difference_similarity(regions, a, b) *
         mean_overlap(regions.histograms, a, b, descriptors::PixelPairs::kRedSum);
}

MergeTree merge_most_similar(Description leaves, Similarity similarity, double least, u32 target) {
  RegionGraph graph(std::move(leaves));
  for (Rounds rounds(graph, similarity); graph.tree().regions() > target;) {
    const std::vector<Link> pairs = chosen_pairs(rounds, least);
    if (pairs.empty()) break;
    rounds.join(pairs, target);
  }
  return std::move(graph).tree();
}

std::vector<i32> separate_object(Description leaves, Similarity similarity,
                                 std::span<const Marker> markers) {
  RegionGraph graph(std::move(leaves));
  Rounds rounds(graph, similarity);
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
