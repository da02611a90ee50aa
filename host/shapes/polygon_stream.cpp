#include <algorithm>
#include <unordered_map>

#include <felzen/merge_tree.hpp>
#include <felzen/shapes.hpp>

#include "host/shapes/host_labels.hpp"
#include "host/shapes/tracer.hpp"

namespace felzen {
namespace {

struct Run {
  int y;
  int begin;
  int end;
};

/// One segment, from its runs in raster order. Its box may be far too large to draw.
class RunMap {
 public:
  explicit RunMap(std::span<const Run> runs) : runs_(runs), top_(runs[0].y), marks_(runs.size()) {
    MergeTree pieces(u32(runs.size()));
    for (u32 i = 0, above = 0; i < runs.size(); ++i) {
      while (std::ssize(row_starts_) <= runs[i].y - top_) row_starts_.push_back(i);
      while (std::pair(runs[above].y, runs[above].end) <= std::pair(runs[i].y - 1, runs[i].begin))
        ++above;
      for (u32 j = above; runs[j].y < runs[i].y && runs[j].begin < runs[i].end; ++j)
        pieces.join(j, i);
    }
    row_starts_.push_back(u32(runs.size()));
    pieces_ = pieces.cut();
  }

  i32 piece(int x, int y) const {
    const u32 run = find(x, y);
    return run == kNone ? kMaskedLabel : pieces_[run];
  }
  void mark(int x, int y) { marks_[find(x, y)] = true; }
  bool is_marked(std::size_t run) const { return marks_[run]; }

 private:
  u32 find(int x, int y) const {
    if (std::size_t(y - top_) >= row_starts_.size() - 1) return kNone;
    const auto end = runs_.begin() + row_starts_[y - top_ + 1];
    const auto run =
        std::ranges::upper_bound(runs_.begin() + row_starts_[y - top_], end, x, {}, &Run::end);
    return run != end && run->begin <= x ? u32(run - runs_.begin()) : kNone;
  }

  std::span<const Run> runs_;
  int top_;
  std::vector<u32> row_starts_;
  std::vector<i32> pieces_;
  std::vector<bool> marks_;
};

}  // namespace

struct PolygonStream::Impl {
  std::unordered_map<i32, std::vector<Run>> open;
  int rows = 0;
};

PolygonStream::PolygonStream() : impl_(std::make_unique<Impl>()) {}
PolygonStream::~PolygonStream() = default;

Polygons PolygonStream::add(const ConstLabelView& rows, bool last) {
  validate_on_host(rows);
  for (int y = 0; y < rows.height; ++y, ++impl_->rows) {
    const i32* const row = rows.data + std::size_t(y) * rows.width;
    int begin = 0;
    const auto end_run = [&](int x) {
      if (row[x] >= 0) impl_->open[row[x]].push_back({impl_->rows, begin, x + 1});
      begin = x + 1;
    };
    for_each_difference(row, row + 1, rows.width - 1, end_run);
    end_run(rows.width - 1);
  }
  std::vector<i32> ended;
  for (const auto& [label, runs] : impl_->open)
    if (last || runs.back().y + 1 < impl_->rows) ended.push_back(label);
  std::ranges::sort(ended);
  Polygons polygons;
  for (const i32 label : ended) {
    const std::vector<Run> runs = std::move(impl_->open.extract(label).mapped());
    RunMap map(runs);
    Tracer tracer(map);
    for (std::size_t i = 0; i < runs.size(); ++i)
      if (!map.is_marked(i)) tracer.trace(label, runs[i].begin, runs[i].y);
    tracer.append_to(polygons);
  }
  return polygons;
}

}  // namespace felzen
