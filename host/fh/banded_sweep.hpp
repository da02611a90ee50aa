#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include <felzen/memory.hpp>
#include "cuda/core/edge.hpp"
#include "cuda/core/forest.hpp"
#include "host/base/thread_pool.hpp"
#include "host/fh/bands.hpp"
#include "host/fh/growing_buffer.hpp"
#include "host/fh/sweep_forest.hpp"

namespace felzen {

/// The sequential sweep over an unsorted edge list.
///
/// Edges are only grouped into bands of ascending keys. When its turn comes, a band loses the
/// edges that can no longer join anything, and only the rest is sorted, in cache. Threads do
/// that for a few bands at once, and take turns to visit them.
class BandedSweep {
 public:
  /// Reorders `edges`, which must outlive the sweeps.
  void prepare(std::span<Edge> edges, std::size_t most_edges, ThreadPool& pool);
  void main_pass(const SweepForest& forest, MainRule rule, ThreadPool& pool);
  void size_pass(const SweepForest& forest, SizeRule rule, ThreadPool& pool);

  std::size_t bytes() const;

 private:
  /// One band's edges within a chunk of the list.
  struct Slice {
    u16 start;
    u16 size;
    u16 for_size_pass;  ///< How many, from the start, touch a small component.
  };

  void group_chunk(std::size_t chunk, Edge* spare);
  template <class Rule>
  std::span<const Edge> picked(std::size_t chunk, std::size_t band) const;
  template <class Rule>
  std::span<Edge> open(std::size_t band, float lightest, SweepSets sets, Rule rule,
                       std::span<Edge> room);
  template <class Rule>
  std::size_t largest_band() const;
  template <class Rule>
  void sweep(SweepSets sets, Rule rule, float highest, ThreadPool& pool);
  void pick_for_size_pass(std::size_t chunk, const Node* named);

  std::span<Edge> edges_;
  Bands bands_;
  std::size_t chunks_ = 0;
  std::size_t bands_at_once_ = 1;
  Buffer<Slice> slices_;
  GrowingBuffer<Edge> room_;  ///< For the open bands, each with a spare copy.
  std::size_t most_gathered_ = 0;
  std::vector<Buffer<Edge>> chunk_spares_;
};

}  // namespace felzen
