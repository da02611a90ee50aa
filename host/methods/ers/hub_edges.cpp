#include "host/methods/ers/hub_edges.hpp"

namespace felzen::ers {

// Equal gains go by edge: in the order of their hashes, the treap would be a list.
bool HubEdges::is_higher(u32 a, u32 b) const {
  return std::pair(entries_[a].walk_gain, Key::edge(entries_[a].hash)) >
         std::pair(entries_[b].walk_gain, Key::edge(entries_[b].hash));
}

void HubEdges::push(u64 key, u32 hub, u32 small) {
  const u32 small_size = graph_.regions[small].size();
  const auto [place, is_new] = group_of_.try_emplace(u64{hub} << 32 | small_size, groups_.size());
  if (is_new) groups_.push_back({hub, small_size});
  Group& group = groups_[place->second];
  if (key > group.bound) bounds_.emplace(group.bound = key, place->second);

  const auto own = u32(entries_.size());
  entries_.push_back({graph_.walk_gain(Key::edge(key)), u32(key)});
  u32* link = &group.root;
  while (*link != kNone && entries_[*link].hash > u32(key))
    link = is_higher(own, *link) ? &entries_[*link].higher : &entries_[*link].lower;
  u32* lower = &entries_[own].lower;
  u32* higher = &entries_[own].higher;
  for (u32 rest = std::exchange(*link, own); rest != kNone;) {
    const bool goes_higher = is_higher(rest, own);
    u32*& end = goes_higher ? higher : lower;
    *end = rest;
    end = goes_higher ? &entries_[rest].lower : &entries_[rest].higher;
    rest = std::exchange(*end, kNone);
  }
}

// The greatest key has the greatest hash among the highest gains that round to the same float.
// That is the first such entry on the way to the highest.
std::pair<u64, u32*> HubEdges::first_of(Group& group) {
  const u32 hub_size = graph_.regions[Forest{graph_.regions}.root(group.hub)].size();
  const u64 loss = graph_.loss_of_sizes(hub_size, group.small_size);
  std::pair<u64, u32*> first{0, nullptr};
  for (u32* link = &group.root; *link != kNone; link = &entries_[*link].higher) {
    const Entry& entry = entries_[*link];
    const u64 key = graph_.key_from(Key::edge(entry.hash), entry.walk_gain, loss);
    if (key > first.first) first = {key, link};
  }
  return first;
}

void HubEdges::erase(u32* link) {
  u32 lower = entries_[*link].lower;
  u32 higher = entries_[*link].higher;
  while (lower != kNone && higher != kNone) {
    const bool lower_rises = entries_[lower].hash > entries_[higher].hash;
    u32& rising = lower_rises ? lower : higher;
    *link = rising;
    link = lower_rises ? &entries_[rising].higher : &entries_[rising].lower;
    rising = *link;
  }
  *link = lower != kNone ? lower : higher;
}

u32 HubEdges::pop() {
  const auto [bound, index] = bounds_.top();
  bounds_.pop();
  Group& group = groups_[index];
  if (bound != group.bound) return kNone;
  const auto [key, link] = first_of(group);
  if (key == bound) erase(link);
  group.bound = key == bound ? first_of(group).first : key;
  if (group.bound) bounds_.emplace(group.bound, index);
  return key == bound ? Key::edge(key) : kNone;
}

}  // namespace felzen::ers
