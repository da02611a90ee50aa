// Looks at the values of an input: their range, and the first that cannot be used.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include <felzen/graph.hpp>

#include "cuda/core/source.hpp"
#include "cuda/image/findings.hpp"
#include "cuda/image/range_finder.hpp"
#include "cuda/runtime/executor.hpp"

namespace felzen {

class Survey {
 public:
  explicit Survey(Executor& executor);

  /// Surveys the unmasked samples of all but u8 and u16 images of a known range, which need none.
  /// Returns the sources in the executor's memory, with every range set. Does not wait.
  const Source* images(const std::vector<Source>& sources);
  /// `edges` are in the executor's memory.
  void graph(u32 nodes, std::span<const WeightedEdge> edges);

  /// On the host, once the executor has been waited for.
  const Findings& operator[](std::size_t input) const;

 private:
  Findings* reset(std::size_t inputs);

  Executor& executor_;
  std::vector<u32> first_span_;
  Buffer<u32> resident_first_span_;
  Buffer<Source> resident_sources_;
  Buffer<Findings> findings_;
  Buffer<Findings> results_;
  RangeFinder range_finder_;
  bool skipped_ = false;
};

}  // namespace felzen
