#pragma once

#include "cuda/methods/ers/graph.hpp"
#include "cuda/methods/ers/symmetry.hpp"

namespace felzen::ers {

struct Settings {
  u32 segments = Ers{}.segments;
  double balance = Ers{}.balance;
  double colour_sigma = Ers{}.colour_sigma;
  double symmetry = Ers{}.symmetry;
  int connectivity = 8;
};

class GraphBuilder {
 public:
  explicit GraphBuilder(Executor& executor);

  /// With no edge chosen, in the executor's memory until the next call. Waits.
  Graph build(const PixelMap<Rgb>& image, const Settings& settings);

  struct Totals {
    u64 greatest_entropy_gain;
    u64 greatest_symmetry_gain;
    u32 masked;
  };

 private:
  Executor& executor_;
  double tabled_sigma_ = 0;
  Buffer<u32> weight_table_;
  Buffer<XLogX::Line> lines_;
  Buffer<Direction> tangents_;
  Buffer<WalkNode> walk_;
  Buffer<WalkNode> mirror_walk_;
  Buffer<Node> regions_;
  Buffer<u64> records_;
  Buffer<Totals> totals_;
};

/// The lines of `XLogX`, in host memory.
const std::vector<XLogX::Line>& host_lines();

}  // namespace felzen::ers
