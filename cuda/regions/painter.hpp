#pragma once

#include <felzen/render.hpp>

#include "cuda/regions/region_sums.hpp"

namespace felzen {

class Painter {
 public:
  explicit Painter(Executor& executor)
      : executor_(executor), summer_(executor), palette_(executor.space()) {}

  /// `calibrated` is `source` with its range set. It, `labels` and `rgb` are in the executor's
  /// memory. `room` is as for `RegionSummer::sum`, and labels past it get wrong means.
  void paint(const Source& source, const Source* calibrated, const i32* labels, Style style,
             u8* rgb, u32 room = 0);

 private:
  Executor& executor_;
  RegionSummer summer_;
  Buffer<u32> palette_;
};

}  // namespace felzen
