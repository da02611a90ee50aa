// Puts the groups of all hierarchies in one order.
#pragma once

#include <span>

#include "host/base/network.hpp"
#include "host/graph/proposals/grouping.hpp"

namespace felzen::proposals {

using Model = Network<22>;

/// The first group that has its box.
struct Candidate {
  u32 grouping;
  u32 group;
  Box box;
  u32 copies = 1;                  ///< How many groups have this box.
  u32 near = 0;                    ///< How many have about this box.
  float least_chance = HUGE_VALF;  ///< The paper's rank: depth times a random number.
};

class Ranking {
 public:
  Ranking(std::span<const Grouping> groupings, int width, int height, u32 seed);

  std::span<const Candidate> candidates() const { return candidates_; }
  /// What the fitted score is a function of.
  Model::Inputs features(const Candidate& candidate) const;
  /// Places in `candidates`, best first. Fewer are the start of more.
  std::vector<u32> order(SearchOptions::Ranking ranking, std::size_t most) const;

 private:
  std::span<const Grouping> groupings_;
  float width_;
  float height_;
  u32 seed_;
  std::vector<Candidate> candidates_;
};

}  // namespace felzen::proposals
