#pragma once

#include "cuda/core/label_map.hpp"
#include "cuda/image/pixel_reader.hpp"

namespace felzen {

/// What steady segments are made from. All is in an executor's memory, with one value per pixel.
struct Evidence {
  LabelMap proposal;   ///< The frame's own segments, from 0.
  const i32* carried;  ///< The last frame's, moved along. Negative where there is none.
  PixelMap<Rgb> colours;
  const u8* surprise;  ///< How far the brightness is from what the motion predicts.
};

/// What a method promises of its segments, which steady ones then keep to.
struct SegmentRules {
  int connectivity;  ///< 4 or 8.
  bool connected;    ///< Otherwise one segment may lie in several places.
  int min_size;      ///< A segment is smaller only inside an equally small one of the frame's own.
  bool even_sizes = false;  ///< Superpixels, which must not grow by swallowing their neighbours.
};

}  // namespace felzen
