#include "host/fh/large/edge_store.hpp"

#include <numeric>

namespace felzen::large {
namespace {

constexpr std::size_t kChunkEdges = std::size_t{1} << 18;
constexpr int kBandShift = 18;
constexpr u32 kFirstBand = (127 - 6) << (23 - kBandShift);

u32 band_of(const Edge& edge) {
  return lesser(greater(key_bits(edge.key) >> kBandShift, kFirstBand) - kFirstBand,
                EdgeStore::kBands - 1);
}

}  // namespace

float EdgeStore::lightest(u32 band) {
  return band ? bit_cast<float>((band + kFirstBand) << kBandShift) : 0;
}

void EdgeStore::add(std::span<const Edge> edges, u64 first_id, ThreadPool& pool) {
  const std::size_t first = chunks_.size();
  for (std::size_t at = 0; at < edges.size(); at += kChunkEdges)
    chunks_.push_back({size_ + at, first_id, {}});
  size_ += edges.size();
  grouped_.resize(pool.threads());
  pool.run(chunks_.size() - first, [&](std::size_t i, int worker) {
    Chunk& chunk = chunks_[first + i];
    const auto own =
        edges.subspan(i * kChunkEdges, lesser(kChunkEdges, edges.size() - i * kChunkEdges));
    for (const Edge& edge : own) ++chunk.starts[band_of(edge) + 1];
    std::partial_sum(chunk.starts.begin(), chunk.starts.end(), chunk.starts.begin());
    auto next = chunk.starts;
    std::vector<Edge>& grouped = grouped_[worker];
    grouped.resize(greater(grouped.size(), own.size()));
    for (const Edge& edge : own) grouped[next[band_of(edge)]++] = edge;
    file_.write(chunk.place, std::span(grouped).first(own.size()));
  });
}

u64 EdgeStore::size(u32 band) const {
  u64 count = 0;
  for (const Chunk& chunk : chunks_) count += chunk.starts[band + 1] - chunk.starts[band];
  return count;
}

std::span<Edge> EdgeStore::read(const Chunk& chunk, u32 begin, u32 end,
                                std::vector<Edge>& room) const {
  const std::size_t count = chunk.starts[end] - chunk.starts[begin];
  room.resize(greater(room.size(), count));
  const std::span<Edge> edges(room.data(), count);
  file_.read(chunk.place + chunk.starts[begin], edges);
  return edges;
}

}  // namespace felzen::large
