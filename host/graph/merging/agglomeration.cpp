#include "host/graph/merging/agglomeration.hpp"

#include <algorithm>
#include <queue>
#include <unordered_map>
#include <utility>

namespace felzen::merging {
namespace {

class Agglomeration {
 public:
  Agglomeration(const RegionGraph& graph, CostModel& model)
      : model_(model), groups_(graph), borders_of_(graph.regions()), priced_area_(graph.areas) {
    border_between_.reserve(graph.borders.size());
    for (const Adjacency& pair : graph.borders) {
      const auto border = u32(borders_.size());
      borders_.push_back({u32(pair.a), u32(pair.b)});
      borders_of_[pair.a].push_back(border);
      borders_of_[pair.b].push_back(border);
      border_between_[unordered_pair(pair.a, pair.b)] = border;
      price(border);
    }
  }

  std::vector<i32> run(u32 target, double limit) {
    for (std::size_t regions = borders_of_.size(); regions > target && !offers_.empty();) {
      const u64 offer = offers_.top();
      offers_.pop();
      const Border& border = borders_[u32(offer)];
      if (border.closed || bit_cast<u32>(border.cost) != offer >> 32) continue;
      if (border.cost > limit) break;
      contract(u32(offer));
      --regions;
    }
    return groups_.roots();
  }

 private:
  struct Border {
    u32 a;
    u32 b;
    float cost = 0;
    bool closed = false;
  };

  void price(u32 index) {
    Border& border = borders_[index];
    border.cost = model_.cost(index, border.a, border.b);
    offers_.push(u64{bit_cast<u32>(border.cost)} << 32 | index);
  }

  void contract(u32 index) {
    u32 kept = borders_[index].a;
    u32 gone = borders_[index].b;
    if (borders_of_[kept].size() < borders_of_[gone].size()) std::swap(kept, gone);
    borders_[index].closed = true;
    groups_.join(kept, gone);
    model_.join_regions(kept, gone);
    // Pricing every border after every merge would be quadratic around a large background.
    const bool grown = groups_.area(kept) - priced_area_[kept] > priced_area_[kept] / 8;
    for (const u32 border : std::exchange(borders_of_[gone], {})) {
      if (borders_[border].closed) continue;
      const u32 heir = hand_over(border, kept, gone);
      if (!grown) price(heir);
    }
    if (!grown) return;
    priced_area_[kept] = groups_.area(kept);
    std::erase_if(borders_of_[kept], [&](u32 border) { return borders_[border].closed; });
    for (const u32 border : borders_of_[kept]) price(border);
  }

  // Returns the border that takes this one's place.
  u32 hand_over(u32 index, u32 kept, u32 gone) {
    Border& border = borders_[index];
    auto entry = border_between_.extract(unordered_pair(border.a, border.b));
    (border.a == gone ? border.a : border.b) = kept;
    entry.key() = unordered_pair(border.a, border.b);
    const u32 heir = border_between_.insert(std::move(entry)).position->second;
    if (heir == index) {
      borders_of_[kept].push_back(index);
    } else {
      model_.join_borders(heir, index, borders_[heir].a != border.a);
      border.closed = true;
    }
    return heir;
  }

  CostModel& model_;
  Groups groups_;
  std::vector<Border> borders_;
  std::vector<std::vector<u32>> borders_of_;
  std::vector<u32> priced_area_;
  std::unordered_map<u64, u32> border_between_;
  std::priority_queue<u64, std::vector<u64>, std::greater<>> offers_;  // Cost bits, then border.
};

}  // namespace

std::vector<i32> agglomerate(const RegionGraph& graph, CostModel& model, u32 target, double limit) {
  return Agglomeration(graph, model).run(target, limit);
}

}  // namespace felzen::merging
