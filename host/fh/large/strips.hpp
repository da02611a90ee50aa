#pragma once

#include <felzen/memory.hpp>

#include "host/fh/large/edge_store.hpp"
#include "host/fh/tile_merger.hpp"

namespace felzen::large {

/// Runs the engine's tiles on one strip of rows after another. Their components stay in memory, and
/// the edges between those and each pixel's component go to disk.
class Strips {
 public:
  Strips(const Blur& blur, int directions, MainRule rule, HugePages& nodes, EdgeStore& edges,
         ScratchFile& node_map, ThreadPool& pool);

  /// The rows that a strip needs above and below its own.
  int halo() const { return blur_.radius + 1; }
  /// `rows` is the image from row `offset` on. Its own rows from `begin` to before `end` are next.
  void add(const Source& rows, int offset, int begin, int end);
  u64 nodes() const { return node_count_; }

 private:
  void merge_tiles(const Source& rows, int begin, int end);

  Blur blur_;
  int directions_;
  MainRule rule_;
  HugePages& nodes_;
  EdgeStore& edges_;
  ScratchFile& node_map_;
  ThreadPool& pool_;
  u64 node_count_ = 0;
  RowBlur blurred_;
  std::vector<TileMerger> mergers_;
  ComponentGraph graph_;
  std::vector<EdgeRange> leaving_;
  Buffer<i32> node_of_;
  std::vector<i32> row_above_;
  std::vector<Edge> downward_;  ///< Into the next strip. Their `b` is still a column.
  u64 downward_first_id_ = 0;
};

}  // namespace felzen::large
