#include "host/fh/sweep_forest.hpp"

#include <algorithm>
#include <atomic>
#include <bit>
#include <utility>

#include <felzen/image.hpp>

#include "host/base/vectorised.hpp"

namespace felzen {
namespace {

constexpr std::size_t kCostPerNode = 4;

// Returns the bits of the highest threshold, as a signed number since k may be negative.
FELZEN_VECTORISED_NARROW i32 separate(std::span<Node> nodes, u32 first, MainRule rule,
                                      u32* __restrict sizes) {
  i32 highest = 0;
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    const auto threshold = bit_cast<u32>(rule.threshold(nodes[i].internal, nodes[i].size()));
    sizes[i] = nodes[i].size();
    nodes[i] = {i32(first + i), threshold};
    highest = greater(highest, i32(threshold));
  }
  return highest;
}

template <class Visit>
FELZEN_VECTORISED_NARROW void visit_range(std::size_t begin, std::size_t end, const Visit visit) {
  for (std::size_t i = begin; i < end; ++i) visit(u32(i));
}

}  // namespace

template <class Visit>
void SweepForest::for_each_node(ThreadPool& pool, const Visit& visit) const {
  for_each_range(pool, count_, kCostPerNode,
                 [&](std::size_t begin, std::size_t end) { visit_range(begin, end, visit); });
}

void SweepForest::start(std::span<Node> nodes, bool kept, std::size_t most_nodes, MainRule rule,
                        ThreadPool& pool) {
  count_ = nodes.size();
  most_touched_ = std::max(most_touched_, count_);
  if (kept) {
    most_copied_ = std::max(most_copied_, count_);
    copy_.expect_at_most(most_nodes);
    std::ranges::copy(nodes, copy_.grow_to(count_));
    nodes = {copy_.data(), count_};
  }
  links_ = nodes.data();
  sizes_.expect_at_most(most_nodes);
  u32* const sizes = sizes_.grow_to(count_);
  i32 highest = 0;
  for_each_range(pool, count_, kCostPerNode, [&](std::size_t begin, std::size_t end) {
    atomic::raise(&highest,
                  separate(nodes.subspan(begin, end - begin), u32(begin), rule, sizes + begin));
  });
  highest_threshold_ = bit_cast<float>(highest);
}

void SweepForest::name_small(SizeRule rule, ThreadPool& pool) const {
  for_each_node(pool, [rule, sets = sets()](u32 node) {
    const u32 root = sets.find(node);
    atomic::store(&sets.links[node].link, i32(root));
    sets.links[node].internal = select(rule.seeks(Node::root(sets.sizes[root])), root, kNone);
  });
}

// A component's label is the number of others whose first items come before its own.
void SweepForest::number(const u32* first_item, const i32* node_of, std::size_t items,
                         LabelTarget target, ThreadPool& pool) {
  const std::span<Firsts> firsts(firsts_.reserve(divide_up<std::size_t>(items, 64)),
                                 divide_up<std::size_t>(items, 64));
  std::ranges::fill(firsts, Firsts{});
  Node* const links = links_;
  u32* const first_of_root = sizes_.data();
  std::copy_n(first_item, count_, first_of_root);
  for_each_node(pool, [=, sets = sets()](u32 node) {
    links[node].internal = sets.find(node);
    atomic::lower(first_of_root + links[node].internal, first_item[node]);
  });
  for_each_node(pool, [=](u32 node) {
    if (links[node].internal != node) return;
    const u32 first = first_of_root[node];
    std::atomic_ref(firsts[first / 64].bits)
        .fetch_or(u64{1} << first % 64, std::memory_order_relaxed);
  });
  u32 count = 0;
  for (Firsts& word : firsts) word.earlier = std::exchange(count, count + std::popcount(word.bits));
  *target.count = i32(count);
  for_each_node(pool, [=](u32 node) {
    const u32 first = first_of_root[links[node].internal];
    const Firsts& word = firsts[first / 64];
    links[node].internal =
        target.start_label + word.earlier + std::popcount(word.bits & ((u64{1} << first % 64) - 1));
  });
  for_each_range(pool, items, 1, [=](std::size_t begin, std::size_t end) {
#pragma GCC unroll 4
    for (std::size_t item = begin; item < end; ++item)
      target.labels[item] = node_of[item] < 0 ? kMaskedLabel : i32(links[node_of[item]].internal);
  });
}

}  // namespace felzen
