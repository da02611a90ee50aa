#pragma once

#include "cuda/regions/description.hpp"
#include "cuda/regions/descriptors.hpp"

namespace felzen {

class PairCounter;

/// Measures a label map's regions and borders on the executor's device. Each call waits, and
/// returns its result on the host. Labels are below `regions`.
class Describer {
 public:
  explicit Describer(Executor& executor);
  ~Describer();

  /// Which labels touch, and along how many pairs of 4-neighbours.
  std::vector<Adjacency> borders(const LabelMap& map);
  std::vector<Box> boxes(const LabelMap& map, u32 regions);
  /// Areas and borders, which the next two give as well.
  Description outlines(const LabelMap& map, u32 regions);
  /// Histograms are in this object's memory, and last until the next description is made.
  template <class Descriptor>
  Description describe(const LabelMap& map, u32 regions, const Descriptor& descriptor);
  /// Of 16 levels per channel.
  Description palettes(const LabelMap& map, u32 regions, const PixelMap<Rgb>& image);
  /// Only the regions' sums.
  template <class Descriptor>
  Sums sum(const LabelMap& map, u32 regions, const Descriptor& descriptor);

 private:
  Sums fetch_sums(std::size_t rows, u32 columns, u32 directed);

  Executor& executor_;
  std::unique_ptr<PairCounter> borders_;
  std::unique_ptr<PairCounter> colours_;
  Buffer<u32> counts_{executor_.space()};
  Buffer<u64> sums_{executor_.space()};
  Buffer<u32> border_index_{executor_.space()};
  Buffer<u32> host_counts_;
  Buffer<u64> host_sums_;
};

}  // namespace felzen
