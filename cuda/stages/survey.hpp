// Looks at the values of an input: their range, and the first that cannot be used.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include <felzen/graph.hpp>

#include "cuda/executor/executor.hpp"
#include "cuda/portable/source.hpp"

namespace felzen {

/// All its bytes are 0xff before anything is found, and each field only ever falls.
struct Findings {
  u64 least_order;
  u64 greatest_order_complement;
  u64 first_bad;  ///< The pixel or edge.

  /// Maps doubles to integers of the same order.
  FELZEN_HD static u64 order_of(double value) {
    const u64 bits = bit_cast<u64>(value);
    return bits >> 63 ? ~bits : bits | u64{1} << 63;
  }
  FELZEN_HD static double value_of(u64 order) {
    return bit_cast<double>(order >> 63 ? order & ~(u64{1} << 63) : ~order);
  }

  FELZEN_HD bool has_samples() const { return least_order != ~u64{0}; }
  FELZEN_HD bool has_bad() const { return first_bad != ~u64{0}; }
  FELZEN_HD double least() const { return has_samples() ? value_of(least_order) : 0; }
  FELZEN_HD double greatest() const {
    return has_samples() ? value_of(~greatest_order_complement) : 0;
  }
};

class Survey {
 public:
  explicit Survey(Executor& executor);

  /// Surveys the unmasked samples of all but 8-bit images of a fixed range, which need none.
  /// Returns the sources in the executor's memory, with automatic ranges set.
  const Source* images(const std::vector<Source>& sources);
  /// `edges` are in the executor's memory.
  void graph(u32 nodes, std::span<const WeightedEdge> edges);

  /// On the host, once the executor has been waited for.
  const Findings& operator[](std::size_t input) const { return results_[input]; }
  /// In the executor's memory.
  const Findings* resident() const { return findings_.data(); }

 private:
  Findings* reset(std::size_t inputs);

  Executor& executor_;
  std::vector<u32> first_span_;
  Buffer<u32> resident_first_span_;
  Buffer<Source> resident_sources_;
  Buffer<Findings> findings_;
  Buffer<Findings> results_;
};

}  // namespace felzen
