#include "host/graph/proposals/ranking.hpp"

#include <bit>

#include "host/base/keyed_random.hpp"
#include "host/base/radix_sort.hpp"

namespace felzen::proposals {
namespace {

// Fitted to the boxes of people's regions in BSDS500's training images, by bench/fit/fit.py.
constexpr float kWeights[] = {
#include "host/graph/proposals/box_weights.inc"
};

u32 hash_of(const Box& box) {
  const u64 corner = hash(u64(box.x_min) << 32 | u32(box.y_min));
  return hash((u64(box.x_max) << 32 | u32(box.y_max)) + corner * 0x10001);
}

// On a grid of a quarter to an eighth of its size.
u32 coarse_hash_of(const Box& box) {
  const int across = std::bit_width(u32(box.x_max - box.x_min) / 8);
  const int down = std::bit_width(u32(box.y_max - box.y_min) / 8);
  return hash_of({box.x_min >> across, box.y_min >> down, (box.x_max >> across) + 64 * across,
                  (box.y_max >> down) + 64 * down});
}

/// Picks boxes one by one. A box's score falls with its overlap with those already picked, or the
/// first hundred would all be of a few objects.
class Picker {
 public:
  Picker(std::span<const Candidate> candidates, std::vector<float> scores)
      : scores_(std::move(scores)), worth_(scores_) {
    for (const Candidate& candidate : candidates) {
      left_.push_back(float(candidate.box.x_min));
      top_.push_back(float(candidate.box.y_min));
      right_.push_back(float(candidate.box.x_max + 1));
      bottom_.push_back(float(candidate.box.y_max + 1));
    }
  }

  /// Returns the best of those that remain.
  FELZEN_VECTORISED u32 take(u32 pick) {
    const float left = left_[pick];
    const float top = top_[pick];
    const float right = right_[pick];
    const float bottom = bottom_[pick];
    const float area = (right - left) * (bottom - top);
    worth_[pick] = -1;
    i64 best = -1;
    const std::size_t count = worth_.size();
    FELZEN_SIMD_WITH(reduction(max : best))
    for (std::size_t i = 0; i < count; ++i) {
      const float shared = greater(lesser(right, right_[i]) - greater(left, left_[i]), 0.f) *
                           greater(lesser(bottom, bottom_[i]) - greater(top, top_[i]), 0.f);
      const float overlap =
          shared / (area + (right_[i] - left_[i]) * (bottom_[i] - top_[i]) - shared);
      worth_[i] = lesser(worth_[i], scores_[i] * (1 - overlap));
      best = greater(best, i64{bit_cast<i32>(worth_[i])} << 32 | i64(u32(~i)));
    }
    return ~u32(best);
  }

  float worth(u32 candidate) const { return worth_[candidate]; }

 private:
  std::vector<float> scores_;
  std::vector<float> worth_;  ///< Negative once picked.
  std::vector<float> left_;
  std::vector<float> top_;
  std::vector<float> right_;
  std::vector<float> bottom_;
};

}  // namespace

Ranking::Ranking(std::span<const Grouping> groupings, int width, int height, u32 seed)
    : groupings_(groupings), width_(float(width)), height_(float(height)), seed_(seed) {
  std::size_t groups = 1;
  for (const Grouping& grouping : groupings) groups += grouping.groups.size();
  std::vector<u32> slots(2 * groups, kNone);
  std::vector<u32> near(4 * groups);
  const auto near_to = [&](const Box& box) -> u32& {
    return near[u64{coarse_hash_of(box)} * near.size() >> 32];
  };
  const features::KeyedRandom random(seed);
  for (u32 i = 0; i < groupings.size(); ++i) {
    for (u32 j = 0; const Group& group : groupings[i].groups) {
      std::size_t slot = u64{hash_of(group.box)} * slots.size() >> 32;
      while (slots[slot] != kNone && candidates_[slots[slot]].box != group.box)
        slot = (slot + 1) % slots.size();
      if (slots[slot] == kNone) {
        slots[slot] = u32(candidates_.size());
        candidates_.push_back({i, j, group.box, 0});
      }
      Candidate& candidate = candidates_[slots[slot]];
      ++candidate.copies;
      ++near_to(group.box);
      candidate.least_chance =
          lesser(candidate.least_chance, float(random[i][j++].uniform() * group.depth));
    }
  }
  for (Candidate& candidate : candidates_) candidate.near = near_to(candidate.box);
}

Model::Inputs Ranking::features(const Candidate& candidate) const {
  const Grouping& grouping = groupings_[candidate.grouping];
  const Group& group = grouping.groups[candidate.group];
  const Box& box = candidate.box;
  const auto area = float(group.area);
  // Counts are taken per eight hierarchies, as in the mode that the score was fitted to.
  const float per_eight = 8 / float(groupings_.size());
  const float outline = greater(group.outline.length, 1.f);
  const float inside = greater(group.inside.length, 1.f);
  Model::Inputs inputs{
      area / (width_ * height_) + 1e-4f,
      float(box.x_max - box.x_min + 1) / width_,
      float(box.y_max - box.y_min + 1) / height_,
      area / float(box.area()),
      float(1 + (box.x_min == 0) + (float(box.x_max + 1) == width_)),
      float(1 + (box.y_min == 0)),
      float(1 + (float(box.y_max + 1) == height_)),
      std::abs(float(box.x_min + box.x_max) / width_ - 1) + 1,
      float(box.y_min + box.y_max) / height_ + 2,
      greater(group.outline.light, 0.f) / outline + 4,
      greater(group.outline.chroma, 0.f) / outline + 2,
      group.inside.light / inside + 4,
      group.inside.chroma / inside + 2,
      outline / std::sqrt(area) + 0.5f,
      inside / std::sqrt(area) + 0.5f,
      group.birth + 0.01f,
      group.death - group.birth + 0.002f,
      float(group.parent_area) / area + 0.1f,
      1.1f - float(group.larger_part) / area,
      float(candidate.copies) * per_eight + 1,
      float(candidate.near) * per_eight + 1,
      float(1 + grouping.strategy.colour),
  };
  for (float& input : inputs) input = rough_log(input);
  return inputs;
}

std::vector<u32> Ranking::order(SearchOptions::Ranking ranking, std::size_t most) const {
  constexpr std::size_t kPickedOneByOne = 1000;
  constexpr float kJitter = 0.05f;
  most = std::min(most, candidates_.size());
  std::vector<u32> rest(candidates_.size());
  std::ranges::iota(rest, 0);
  std::vector<u32> order;
  if (ranking == SearchOptions::Ranking::random) {
    radix_sort(rest, [&](u32 i) { return bit_cast<u32>(candidates_[i].least_chance); });
  } else if (most > 0) {
    const features::KeyedRandom random(seed_);
    std::vector<float> scores;
    for (const Candidate& candidate : candidates_) {
      const float odds = rough_exp(Model::apply(kWeights, features(candidate)) +
                                   kJitter * float(random[scores.size()].uniform()));
      scores.push_back(odds / (1 + odds));
    }
    auto best = u32(std::ranges::max_element(scores) - scores.begin());
    Picker picker(candidates_, std::move(scores));
    while (order.size() < std::min(most, kPickedOneByOne))
      best = picker.take(order.emplace_back(best));
    std::erase_if(rest, [&](u32 i) { return picker.worth(i) < 0; });
    radix_sort(rest, [&](u32 i) { return ~bit_cast<u32>(picker.worth(i)); });
  }
  order.append_range(std::span(rest).first(most - order.size()));
  return order;
}

}  // namespace felzen::proposals
