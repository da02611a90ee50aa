// Brings the last frame's segments to this frame's pixels.
#pragma once

#include "cuda/core/label_map.hpp"
#include "cuda/image/pixel_reader.hpp"
#include "cuda/video/motion.hpp"

namespace felzen {

/// Gives each pixel the label of the place that it came from, or of the nearest place inside the
/// frame. After a scene cut, every pixel gets `kMaskedLabel`.
void carry_along(Executor& executor, const LabelMap& before, const Motion& motion, i32* carried);

/// How far each pixel's brightness is from that of the place that it came from.
void measure_surprise(Executor& executor, BytePlane before, BytePlane now, const Motion& motion,
                      u8* surprise);

/// Moves outlines by up to a pixel, onto this frame's edges. Motion comes in whole pixels, so
/// outlines would otherwise drift off their edges during a slow pan. Those that `proposal`, the
/// frame's own labels, has too stay where they are.
void snap_to_edges(Executor& executor, const LabelMap& carried, const i32* proposal,
                   PixelMap<Rgb> colours, i32* snapped);

}  // namespace felzen
