#include <felzen/shapes.hpp>

#include "host/shapes/host_labels.hpp"
#include "host/shapes/piece_map.hpp"
#include "host/shapes/simplify.hpp"
#include "host/shapes/tracer.hpp"

namespace felzen {
namespace {

struct MarkedMap {
  const PieceMap& map;
  std::vector<u8> marks = std::vector<u8>(map.size());

  i32 piece(int x, int y) const { return map.pieces()[map.index(x, y)]; }
  void mark(int x, int y) { marks[map.index(x, y)] = 1; }
};

}  // namespace

Polygons trace_polygons(const ConstLabelView& labels, double simplify) {
  validate_on_host(labels);
  if (!(simplify >= 0)) throw InvalidInput("simplify must be a number of pixels from 0 up");
  const PieceMap map(labels);
  MarkedMap marked{map};
  Tracer tracer(marked);
  for (int y = 0; y < labels.height; ++y) {
    const i32* const row = map.pieces() + map.index(0, y);
    for_each_difference(row, row - 1, labels.width, [&](int x) {
      if (row[x] >= 0 && !marked.marks[map.index(x, y)])
        tracer.trace(labels.data[std::size_t(y) * labels.width + x], x, y);
    });
  }
  Polygons polygons;
  tracer.append_to(polygons);
  if (simplify > 0) simplify_outlines(polygons, map, simplify);
  return polygons;
}

}  // namespace felzen
