#pragma once

#include <array>
#include <deque>
#include <vector>

#include "cuda/core/edge.hpp"
#include "host/base/scratch_file.hpp"
#include "host/base/thread_pool.hpp"

namespace felzen::large {

/// Edges on disk. Each chunk of them is grouped into bands of weight, so that a band of the whole
/// image is one short read per chunk.
class EdgeStore {
 public:
  /// A 32nd of an octave each, from 2^-6 up.
  static constexpr u32 kBands = 512;

  struct Chunk {
    u64 place;
    u64 first_id;  ///< What its edges' ids count from in the whole image.
    std::array<u32, kBands + 1> starts;
  };

  explicit EdgeStore(const std::string& folder) : file_(folder) {}

  void add(std::span<const Edge> edges, u64 first_id, ThreadPool& pool);

  /// No edge of the band is lighter.
  static float lightest(u32 band);
  u64 size() const { return size_; }
  u64 size(u32 band) const;
  const std::deque<Chunk>& chunks() const { return chunks_; }
  /// A chunk's edges from band `begin` to before `end`. Any thread may call it.
  std::span<Edge> read(const Chunk& chunk, u32 begin, u32 end, std::vector<Edge>& room) const;

 private:
  ScratchFile file_;
  std::deque<Chunk> chunks_;
  u64 size_ = 0;
  std::vector<std::vector<Edge>> grouped_;
};

}  // namespace felzen::large
