#include "host/graph/ants/colony.hpp"

#include <algorithm>
#include <numeric>

namespace felzen::ants {
namespace {

constexpr double kHalfWillingness = 0.1;  // The paper's kappa.
enum Draw { kWhether, kWhere, kPenalty, kView };
// Half of all ants can stand on a background that borders on everything else.
constexpr std::size_t kWidestView = 64;

double squared(double value) { return value * value; }

}  // namespace

double move_probability(double mean_similarity) {
  return squared(mean_similarity / (kHalfWillingness + mean_similarity));
}

double penalty_probability(std::span<const double> similarities) {
  const auto count = double(similarities.size());
  const double mean = std::accumulate(similarities.begin(), similarities.end(), 0.) / count;
  double squares = 0;
  for (const double similarity : similarities) squares += squared(similarity - mean);
  return 1 - squared(mean / (mean + squares / count));
}

Colony::Colony(const features::WeightedGraph& graph, Choice choice)
    : graph_(graph),
      choice_(choice),
      pheromone_(graph.links().size()),
      changes_(graph.links().size()),
      odds_(kWidestView) {
  for (u32 node = 0; node < graph.nodes(); ++node) ants_.push_back({node});
  double greatest = 0;
  for (const features::Link& link : graph.links()) greatest = std::max(greatest, link.weight);
  for (const features::Link& link : graph.links()) similarities_.push_back(link.weight / greatest);
}

void Colony::step(features::KeyedRandom random) {
  for (std::size_t i = 0; i < ants_.size(); ++i) move(ants_[i], random[i]);
  for (std::size_t link = 0; link < pheromone_.size(); ++link) {
    pheromone_[link] = std::max(0, pheromone_[link] + changes_[link]);
    changes_[link] = 0;
  }
}

void Colony::evaporate() {
  for (i32& amount : pheromone_) amount = std::max(0, amount - 1);
}

void Colony::move(Ant& ant, features::KeyedRandom random) {
  std::span<const Neighbour> neighbours = graph_.neighbours(ant.node);
  if (neighbours.size() > kWidestView)
    neighbours = neighbours.subspan(random[kView].bits() % (neighbours.size() - kWidestView + 1),
                                    kWidestView);
  const std::span<double> odds(odds_.data(), neighbours.size());
  u32 open = 0;
  double similarity_sum = 0;
  double total = 0;
  for (std::size_t i = 0; i < neighbours.size(); ++i) {
    const Neighbour next = neighbours[i];
    u32 fresh = 1;
    for (const u32 visited : ant.nodes) fresh &= visited != next.node;
    const double similarity = similarities_[next.link] * fresh;
    open += fresh;
    similarity_sum += similarity;
    odds[i] = squared(similarity) * (1 + pheromone_[next.link]);
    total += odds[i];
  }
  if (open == 0 || random[kWhether].uniform() >= move_probability(similarity_sum / open)) {
    ant = {ant.node};
    return;
  }

  std::size_t chosen = 0;
  if (choice_ == Choice::likeliest) {
    chosen = std::ranges::max_element(odds) - odds.begin();
  } else {
    const double drawn = random[kWhere].uniform() * total;
    double sum = 0;
    for (const double share : odds.first(odds.size() - 1)) chosen += (sum += share) <= drawn;
  }
  const Neighbour next = neighbours[chosen];
  ++changes_[next.link];
  ant.nodes[ant.steps % kMemory] = ant.node;
  ant.links[ant.steps++ % kMemory] = next.link;
  ant.node = next.node;

  const u32 remembered = std::min(ant.steps, kMemory);
  double path[kMemory];
  for (u32 i = 0; i < remembered; ++i) path[i] = similarities_[ant.links[i]];
  if (random[kPenalty].uniform() < penalty_probability({path, remembered}))
    for (u32 i = 0; i < remembered; ++i) --changes_[ant.links[i]];
}

}  // namespace felzen::ants
