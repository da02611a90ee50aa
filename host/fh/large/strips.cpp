#include "host/fh/large/strips.hpp"

#include <climits>

namespace felzen::large {

Strips::Strips(const Blur& blur, int directions, MainRule rule, HugePages& nodes, EdgeStore& edges,
               ScratchFile& node_map, ThreadPool& pool)
    : blur_(blur),
      directions_(directions),
      rule_(rule),
      nodes_(nodes),
      edges_(edges),
      node_map_(node_map),
      pool_(pool),
      mergers_(pool.threads()) {
  for (TileMerger& merger : mergers_) merger.prepare(blur);
}

void Strips::merge_tiles(const Source& rows, int begin, int end) {
  const Tiling tiling(rows.width, end - begin);
  blurred_.prepare(rows, blur_, pool_);
  graph_.reset(rows.pixels(), std::size_t{rows.pixels()} * directions_);
  leaving_.resize(tiling.count());
  node_of_.reserve(rows.pixels());
  pool_.run(tiling.count(), [&](std::size_t i, int worker) {
    Tile tile = tiling[i];
    tile.top += begin;
    leaving_[i] = mergers_[worker].merge(blurred_, tile, directions_, {rule_.k, rule_.k}, graph_,
                                         node_of_.data());
  });
}

void Strips::add(const Source& rows, int offset, int begin, int end) {
  merge_tiles(rows, begin, end);
  const auto first = u32(node_count_);
  node_count_ += graph_.nodes().size();
  if (node_count_ > INT_MAX)
    throw InvalidInput("the image has too much fine detail for its size: raise k or sigma");
  nodes_.grow_to(node_count_ * sizeof(Node));
  std::ranges::copy(graph_.nodes(), static_cast<Node*>(nodes_.data()) + first);

  const u32 width = rows.width;
  const std::span<i32> own(node_of_.data() + std::size_t(begin) * width,
                           std::size_t(end - begin) * width);
  for (i32& node : own) node += node < 0 ? 0 : i32(first);
  node_map_.write(u64(offset + begin) * width, own);
  std::ranges::copy(row_above_, own.data() - row_above_.size());
  row_above_.assign_range(own.last(width));

  for (Edge& edge : downward_) edge.b = own[edge.b];
  edges_.add(downward_, downward_first_id_, pool_);
  downward_.clear();
  downward_first_id_ = u64(offset) * width * kDirections;

  const std::span<Edge> edges = graph_.edges();
  for (Edge& edge : edges) {
    edge.a += first;
    edge.b += first;
  }
  for (const auto [start, count] : leaving_) {
    for (Edge& edge : edges.subspan(start, count)) {
      const u32 pixel = edge.b - first;
      const bool waits = pixel >= end * width;
      if (waits) downward_.push_back({edge.a, pixel - end * width, edge.key});
      edge.b = waits ? edge.a : node_of_[pixel];  // A loop is dropped when it is read.
    }
  }
  edges_.add(edges, downward_first_id_, pool_);
}

}  // namespace felzen::large
