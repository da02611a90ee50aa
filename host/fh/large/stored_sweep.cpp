#include "host/fh/large/stored_sweep.hpp"

#include "host/base/radix_sort.hpp"

namespace felzen::large {
namespace {

constexpr std::size_t kLookAhead = 24;

// A node's parent is fetched once the node itself has had time to arrive.
template <class Item>
void look_ahead(const Forest& forest, std::span<Item> edges, std::size_t i) {
  if (i + kLookAhead >= edges.size()) return;
  __builtin_prefetch(forest.nodes + edges[i + kLookAhead].a);
  __builtin_prefetch(forest.nodes + edges[i + kLookAhead].b);
  __builtin_prefetch(forest.nodes + forest.parent<true>(edges[i + kLookAhead / 2].a));
  __builtin_prefetch(forest.nodes + forest.parent<true>(edges[i + kLookAhead / 2].b));
}

}  // namespace

StoredSweep::StoredSweep(const EdgeStore& store, Node* nodes, std::size_t memory, ThreadPool& pool)
    : store_(store),
      forest_(nodes),
      pool_(pool),
      rooms_(pool.threads()),
      capacity_(std::max<u64>(std::min<u64>(memory / (2 * sizeof(WideEdge)), store.size()), 2)),
      held_(capacity_),
      spare_(capacity_) {}

template <class Rule>
void StoredSweep::pass(Rule rule, const std::function<void(double)>& report) {
  constexpr u64 kEdgesWorthReading = 100'000;
  u64 done = 0;
  for (u32 begin = 0, end = 0; begin < EdgeStore::kBands; begin = end) {
    for (const u64 before = done; end < EdgeStore::kBands && done - before < kEdgesWorthReading;)
      done += store_.size(end++);
    for (floor_ = {}; floor_ != kNoCeiling; floor_ = ceiling_) {
      ceiling_ = kNoCeiling;
      count_ = 0;
      pool_.run(store_.chunks().size(), [&](std::size_t chunk, int worker) {
        gather(rule, store_.chunks()[chunk], begin, end, rooms_[worker]);
      });
      visit_held(rule);
      report(double(done) / double(greater(store_.size(), u64{1})));
    }
  }
}

template <class Rule>
void StoredSweep::gather(Rule rule, const EdgeStore::Chunk& chunk, u32 begin, u32 end, Room& room) {
  const std::span<Edge> edges = store_.read(chunk, begin, end, room.read);
  // A refusal now need not be one at the edge's turn, unless it holds for the lightest.
  const float lightest = greater(EdgeStore::lightest(begin), bit_cast<float>(floor_.first));
  room.open.resize(greater(room.open.size(), edges.size()));
  std::size_t kept = 0;
  for (std::size_t i = 0; i < edges.size(); ++i) {
    look_ahead(forest_, edges, i);
    const WideEdge edge{forest_.find<true>(edges[i].a), forest_.find<true>(edges[i].b),
                        key_bits(edges[i].key), chunk.first_id + key_id(edges[i].key)};
    room.open[kept] = edge;
    kept += (edge.a != edge.b) & forest_.joins(rule, edge.a, edge.b, lightest);
  }
  hold(std::span(room.open).first(kept));
}

void StoredSweep::hold(std::span<const WideEdge> edges) {
  const std::scoped_lock lock(mutex_);
  for (const WideEdge& edge : edges) {
    if (count_ == capacity_) {
      count_ /= 2;
      std::ranges::nth_element(held_.data(), &held_[count_], held_.data() + capacity_, {},
                               &WideEdge::key);
      ceiling_ = held_[count_].key();
    }
    if (edge.key() >= floor_ && edge.key() < ceiling_) held_[count_++] = edge;
  }
}

template <class Rule>
void StoredSweep::visit_held(Rule rule) {
  std::span<WideEdge> edges(held_.data(), count_);
  // Only the size pass depends on the order of equal weights.
  if (Rule::kFreezes)
    edges = radix_sort(edges, spare_.data(), [](const WideEdge& edge) { return edge.weight; });
  else
    std::ranges::sort(edges, {}, &WideEdge::key);
  for (std::size_t i = 0; i < edges.size(); ++i) {
    look_ahead(forest_, edges, i);
    const u32 a = forest_.find(edges[i].a);
    const u32 b = forest_.find(edges[i].b);
    if (a != b && forest_.joins(rule, a, b, bit_cast<float>(edges[i].weight)))
      forest_.join(a, b, edges[i].weight);
  }
}

template void StoredSweep::pass(MainRule, const std::function<void(double)>&);
template void StoredSweep::pass(SizeRule, const std::function<void(double)>&);

}  // namespace felzen::large
