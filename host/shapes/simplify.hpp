#pragma once

#include "host/shapes/piece_map.hpp"

namespace felzen {

/// Drops points of the map's polygons, from both sides of a border at once. No traced point ends up
/// further than `tolerance` from its outline, and no outline comes to cross or touch another.
void simplify_outlines(Polygons& polygons, const PieceMap& map, double tolerance);

}  // namespace felzen
