#pragma once

#include <cstddef>
#include <memory>

#include <felzen/device.hpp>

#include "cuda/flood/graph.hpp"
#include "cuda/flood/state.hpp"

namespace felzen {

/// What a pass leaves in device memory for the hand-over.
struct Remainder {
  enum class Pass : u32 { finished, main, size };
  Pass pass;
  MainRule main_rule;
  SizeRule size_rule;
  flood::Graph graph;
};

/// The hybrid finish: Thrust sorts the edges that flooding left, and the sequential sweep visits
/// them. It is a conditional CUDA graph, so the GPU decides whether it runs, and the host never
/// waits to find out.
class HandOver {
 public:
  static std::size_t scratch_bytes(std::size_t edge_ids);

  /// Serves every graph of up to `edge_ids` that is flooded in `state`.
  HandOver(const flood::State& state, std::size_t edge_ids, const Remainder* remainder);
  ~HandOver();

  void enqueue(Stream stream) const;

 private:
  struct Handles;
  std::unique_ptr<Handles> handles_;
};

}  // namespace felzen
