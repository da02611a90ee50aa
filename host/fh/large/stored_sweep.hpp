#pragma once

#include <functional>
#include <mutex>

#include <felzen/memory.hpp>

#include "host/fh/large/edge_store.hpp"
#include "host/fh/large/wide_forest.hpp"

namespace felzen::large {

/// The sequential sweep over edges on disk, as `BandedSweep` is over those in memory.
///
/// Of a band, it holds only the edges that can still join something. If even those do not fit, it
/// keeps the lightest, and reads the band again for the rest.
class StoredSweep {
 public:
  StoredSweep(const EdgeStore& store, Node* nodes, std::size_t memory, ThreadPool& pool);

  /// `report` is told what share of the edges has been visited.
  template <class Rule>
  void pass(Rule rule, const std::function<void(double)>& report);

 private:
  struct WideEdge {
    using Key = std::pair<u32, u64>;
    u32 a;
    u32 b;
    u32 weight;
    u64 id;

    Key key() const { return {weight, id}; }
  };
  static constexpr WideEdge::Key kNoCeiling{kNone, 0};

  struct Room {
    std::vector<Edge> read;
    std::vector<WideEdge> open;
  };

  template <class Rule>
  void gather(Rule rule, const EdgeStore::Chunk& chunk, u32 begin, u32 end, Room& room);
  void hold(std::span<const WideEdge> edges);
  template <class Rule>
  void visit_held(Rule rule);

  const EdgeStore& store_;
  WideForest forest_;
  ThreadPool& pool_;
  std::vector<Room> rooms_;
  std::size_t capacity_;
  Buffer<WideEdge> held_;
  Buffer<WideEdge> spare_;
  std::mutex mutex_;
  std::size_t count_ = 0;
  WideEdge::Key floor_;    ///< Edges below it have been visited.
  WideEdge::Key ceiling_;  ///< Edges from it on wait for the next reading.
};

}  // namespace felzen::large
