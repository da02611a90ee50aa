#include "cuda/methods/ers/cut.hpp"

#include "cuda/core/atomics.hpp"
#include "cuda/runtime/for_each.cuh"

namespace felzen::ers {
namespace {

using Selection = Cut::Selection;

struct CountBytes {
  const u64* records;
  u32 pixels;
  Selection* selection;
  int shift;

  // Leading bytes are much alike, so a run of equal ones shares an atomic.
  static constexpr u32 kPixelsEach = 16;

  FELZEN_HD void operator()(std::size_t i) const {
    u32 byte = 0;
    u32 run = 0;
    for (u32 pixel = i * kPixelsEach; pixel < lesser<u32>((i + 1) * kPixelsEach, pixels); ++pixel) {
      const u64 leading = records[pixel] >> shift;
      if (leading >> 8 != selection->prefix) continue;
      if (run && byte != (leading & 255)) {
        atomic::add(selection->counts + byte, run);
        run = 0;
      }
      byte = leading & 255;
      ++run;
    }
    if (run) atomic::add(selection->counts + byte, run);
  }
};

// Extends the prefix of the greatest key that is not among the `wanted` greatest.
struct PickByte {
  Selection* selection;
  u32 wanted;

  FELZEN_HD void operator()(std::size_t /*only*/) const {
    u32 byte = 255;
    u32 passed = selection->passed;
    while (byte > 0 && passed + selection->counts[byte] <= wanted)
      passed += selection->counts[byte--];
    selection->passed = passed;
    selection->prefix = selection->prefix << 8 | byte;
    for (u32& count : selection->counts) count = 0;
  }
};

struct FollowKeptLinks {
  Graph graph;
  const Selection* selection;
  i32* roots;

  FELZEN_HD void operator()(std::size_t pixel) const {
    auto root = u32(pixel);
    while (graph.records[root] > selection->prefix) root = graph.regions[root].internal;
    const Node node = graph.regions[root];
    roots[pixel] = node.is_root() && node.size() == 0 ? kMaskedLabel : i32(root);
  }
};

}  // namespace

void Cut::run(const Graph& graph, u32 segments, i32* roots) {
  const Executor::Stage stage(executor_, "cut");
  Selection* const selection = selection_.reserve(1);
  executor_.fill_bytes(selection, 0, 1);
  for (int shift = 56; shift >= 0; shift -= 8) {
    for_each(executor_, divide_up(graph.pixels, CountBytes::kPixelsEach),
             CountBytes{graph.records, graph.pixels, selection, shift}, CountBytes::kPixelsEach);
    for_each(executor_, 1, PickByte{selection, graph.choices_for(segments)});
  }
  for_each(executor_, graph.pixels, FollowKeptLinks{graph, selection, roots});
}

}  // namespace felzen::ers
