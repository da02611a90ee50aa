#include "cuda/methods/slic/clustering.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "cuda/primitives/tally.cuh"
#include "cuda/runtime/vectorised_for_each.cuh"

namespace felzen::slic {
namespace {

constexpr int kCandidates = 9;  // The centres of a cell and of the eight around it.
constexpr int kOwnCell = 4;
constexpr u32 kChoiceBits = 15;
// A column of this many pixels sums into the bit fields of two words.
constexpr int kPatchRows = 32;
// The L of a centre without pixels, which no pixel then chooses.
constexpr float kNowhere = 1e18f;

enum Sum { kCount, kL, kA, kB, kX, kY, kSums };
enum class Pass { seed, move, label };

struct Job {
  PixelMap<Lab> image;
  CellGrid grid;
  float spatial_weight;
  Centre* centres;
  Tally<u64> tally;
  i32* clusters;
  /// A row counts if its distance from the nearer end of its cell leaves `phase` when divided by
  /// `stride`, a power of 2. That symmetry keeps the centres of flat areas in place.
  int stride = 1;
  int phase = 0;
};

FELZEN_HD int cell_start(int cell, int cells, int length) {
  // Dividing 64 bits takes several times as long, and is seldom needed.
  const u64 product = u64(cell) * length;
  return int(product >> 32 ? product / cells : u32(product) / cells);
}
FELZEN_HD float squared(float value) { return value * value; }

// Assigns a patch of one cell, whose pixels all have the same candidates. Its columns are the
// lanes of a vector on the CPU; on a GPU each is a thread, so that a warp reads along a row.
template <int kLanes, Pass kPass>
struct AssignPatch : Job {
  // Where few rows count, the sums of twice as many fit, and the CPU sets up half as many patches.
  int patch_rows = kLanes > 1 && stride >= 4 ? 2 * kPatchRows : kPatchRows;
  // Patches per cell.
  u32 across = divide_up(divide_up(image.width, grid.columns), kLanes);
  u32 down = divide_up(divide_up(image.height, grid.rows), patch_rows);

  std::size_t count() const { return std::size_t{across} * down * grid.cells(); }

  struct Patch {
    int column;
    int row;
    int left;
    int top;
    int lanes;
    int rows;
  };

  // For each candidate and lane: L and a in one word; b, the count and the rows in the other.
  struct Sums {
    u32 first[kCandidates][kLanes];
    u32 second[kCandidates][kLanes];
  };

  FELZEN_HD Patch locate(std::size_t index) const {
    const u32 per_row = across * grid.columns;
    const auto x = u32(index) % per_row;
    const auto y = u32(index) / per_row;
    const int column = int(x / across);
    const int row = int(y / down);
    const int left = cell_start(column, grid.columns, image.width) + int(x % across) * kLanes;
    const int top = cell_start(row, grid.rows, image.height) + int(y % down) * patch_rows;
    return {column,
            row,
            left,
            top,
            lesser(kLanes, cell_start(column + 1, grid.columns, image.width) - left),
            lesser(patch_rows, cell_start(row + 1, grid.rows, image.height) - top)};
  }

  FELZEN_HD i32 cell_of(const Patch& patch, int candidate) const {
    const int column = patch.column + candidate % 3 - 1;
    const int row = patch.row + candidate / 3 - 1;
    const bool inside = u32(column) < u32(grid.columns) && u32(row) < u32(grid.rows);
    return inside ? row * grid.columns + column : -1;
  }

  FELZEN_HD void operator()(std::size_t index) const {
    const Patch patch = locate(index);
    if (patch.lanes <= 0 || patch.rows <= 0) return;
    Centre near[kCandidates];
    float along_x[kCandidates][kLanes];
    FELZEN_UNROLL
    for (int k = 0; kPass != Pass::seed && k < kCandidates; ++k) {
      const i32 cell = cell_of(patch, k);
      near[k] = cell < 0 ? Centre{kNowhere, 0, 0, 0, 0} : centres[cell];
      FELZEN_SIMD
      for (int lane = 0; lane < kLanes; ++lane)
        along_x[k][lane] = spatial_weight * squared(float(patch.left + lane) - near[k].x);
    }
    const int cell_top = cell_start(patch.row, grid.rows, image.height);
    const int cell_bottom = cell_start(patch.row + 1, grid.rows, image.height) - 1;
    Sums sums{};
    for (int row = 0; row < patch.rows; ++row) {
      const int y = patch.top + row;
      if ((lesser(y - cell_top, cell_bottom - y) - phase) & (stride - 1)) continue;
      Lab pixels[kLanes];
      u32 choices[kLanes];
      load(patch, y, pixels);
      choose(pixels, y, near, along_x, choices);
      if constexpr (kPass == Pass::label)
        write(patch, y, choices);
      else
        add(pixels, choices, row, sums);
    }
    if constexpr (kPass != Pass::label) flush(patch, sums);
  }

  FELZEN_HD void load(const Patch& patch, int y, Lab* pixels) const {
    const Lab* const from = image.row(y) + patch.left;
    if (from + kLanes > image.data + image.pixels()) {
      for (int lane = 0; lane < kLanes; ++lane)
        pixels[lane].bits = lane < patch.lanes ? from[lane].bits : Lab::kMasked;
      return;
    }
#ifndef __CUDA_ARCH__
    __builtin_prefetch(from +
                       3 * kLanes);  // For a later patch: the CPU cannot follow so many rows.
#endif
    FELZEN_SIMD
    for (int lane = 0; lane < kLanes; ++lane)
      pixels[lane].bits = from[lane].bits | -u32{lane >= patch.lanes};
  }

  // Distances order as their bits do, and the candidate in the lowest of them breaks ties.
  FELZEN_HD void choose(const Lab* pixels, int y, const Centre* near,
                        const float (*along_x)[kLanes], u32* choices) const {
    FELZEN_SIMD
    for (int lane = 0; lane < kLanes; ++lane)
      choices[lane] = kPass == Pass::seed ? kOwnCell : kNone;
    FELZEN_UNROLL_ALWAYS
    for (int k = 0; k < (kPass == Pass::seed ? 0 : kCandidates); ++k) {
      const float along_y = spatial_weight * squared(float(y) - near[k].y);
      FELZEN_SIMD
      for (int lane = 0; lane < kLanes; ++lane) {
        const float distance =
            (squared(float(pixels[lane].l()) - near[k].l) +
             squared(float(pixels[lane].a()) - near[k].a)) +
            (squared(float(pixels[lane].b()) - near[k].b) + (along_x[k][lane] + along_y));
        choices[lane] = lesser(choices[lane], (bit_cast<u32>(distance) & ~kChoiceBits) | k);
      }
    }
    FELZEN_SIMD
    for (int lane = 0; lane < kLanes; ++lane)
      choices[lane] = pixels[lane].masked() ? kNone : choices[lane] & kChoiceBits;
  }

  FELZEN_HD void write(const Patch& patch, int y, const u32* choices) const {
    i32* const to = clusters + std::size_t(y) * image.width + patch.left;
    const i32 corner = (patch.row - 1) * grid.columns + patch.column - 1;
    i32 cells[kLanes];
    FELZEN_SIMD
    for (int lane = 0; lane < kLanes; ++lane) {
      const auto k = i32(choices[lane]);
      cells[lane] = k < 0 ? kMaskedLabel : corner + k + ((k > 2) + (k > 5)) * (grid.columns - 3);
    }
    FELZEN_SIMD
    for (int lane = 0; lane < kLanes; ++lane)
      if (lane < patch.lanes) to[lane] = cells[lane];
  }

  FELZEN_HD static void add(const Lab* pixels, const u32* choices, int row, Sums& sums) {
    FELZEN_UNROLL_ALWAYS
    for (int k = 0; k < kCandidates; ++k) {
      FELZEN_SIMD
      for (int lane = 0; lane < kLanes; ++lane) {
        const u32 chosen = -u32{choices[lane] == u32(k)};
        sums.first[k][lane] += chosen & (pixels[lane].l() | pixels[lane].a() << 16);
        sums.second[k][lane] += chosen & (pixels[lane].b() | 1 << 16 | row << 22);
      }
    }
  }

  FELZEN_HD void flush(const Patch& patch, const Sums& sums) const {
    FELZEN_UNROLL
    for (int k = 0; k < kCandidates; ++k) {
      u32 count = 0;
      u32 l = 0;
      u32 a = 0;
      u32 b = 0;
      u32 x = 0;
      u32 y = 0;
      FELZEN_SIMD_WITH(reduction(+ : count))
      for (int lane = 0; lane < kLanes; ++lane) count += sums.second[k][lane] >> 16 & 63;
      if (count == 0) continue;
      FELZEN_SIMD_WITH(reduction(+ : l, a, b, x, y))
      for (int lane = 0; lane < kLanes; ++lane) {
        l += sums.first[k][lane] & 0xffff;
        a += sums.first[k][lane] >> 16;
        b += sums.second[k][lane] & 0xffff;
        x += (sums.second[k][lane] >> 16 & 63) * lane;
        y += sums.second[k][lane] >> 22;
      }
      const std::size_t at = std::size_t(cell_of(patch, k)) * kSums;
      tally.add(at + kCount, count);
      tally.add(at + kL, l);
      tally.add(at + kA, a);
      tally.add(at + kB, b);
      tally.add(at + kX, x + u64{count} * patch.left);
      tally.add(at + kY, y + u64{count} * patch.top);
    }
  }
};

// Moves each centre to the mean of its pixels, and clears the sums.
struct MoveCentre : Job {
  bool seeding;

  FELZEN_HD void operator()(std::size_t cell) const {
    u64* const sums = tally.sums + cell * kSums;
    const auto mean = [&](Sum sum) { return float(double(sums[sum]) / double(sums[kCount])); };
    if (sums[kCount])
      centres[cell] = {mean(kL), mean(kA), mean(kB), mean(kX), mean(kY)};
    else if (seeding)
      centres[cell] = {kNowhere, 0, 0, 0, 0};
    for (int i = 0; i < kSums; ++i) sums[i] = 0;
  }
};

// A few rows of a cell place its centre as well as all do, since each round takes others.
int row_stride(int cell_rows) {
  return cell_rows >= 40 ? 8 : int(std::bit_floor(u32(std::max(cell_rows / 8, 1))));
}

template <int kLanes>
using SeedPatch = AssignPatch<kLanes, Pass::seed>;
template <int kLanes>
using MovePatch = AssignPatch<kLanes, Pass::move>;
template <int kLanes>
using LabelPatch = AssignPatch<kLanes, Pass::label>;

}  // namespace

CellGrid CellGrid::fit(int width, int height, double cells) {
  const double pixels = double(width) * height;
  double spacing = std::max(1., std::sqrt(pixels / cells));
  // An image thinner than a cell has all its cells in one line.
  if (spacing > std::min(width, height)) spacing = std::max(width, height) / cells;
  const auto along = [&](int length) { return std::max(1, int(std::lround(length / spacing))); };
  return {along(width), along(height), float(spacing)};
}

float CellGrid::spatial_weight(float compactness) const {
  return squared(compactness * Lab::kStepsPerUnit / spacing);
}

Clustering::Clustering(Executor& executor)
    : executor_(executor),
      centres_(executor.space()),
      sums_(executor.space()),
      clusters_(executor.space()) {}

LabelMap Clustering::run(const PixelMap<Lab>& image, const CellGrid& grid, float compactness,
                         int iterations) {
  const Executor::Stage stage(executor_, "clustering");
  const Job job{image,
                grid,
                grid.spatial_weight(compactness),
                centres_.reserve(grid.cells()),
                Tally<u64>::cleared(executor_, sums_, std::size_t{grid.cells()} * kSums),
                clusters_.reserve(image.pixels())};
  constexpr std::size_t kPatchCost = 4 * kCpuLanes * kPatchRows;
  for_each_in_lanes<SeedPatch>(executor_, job, kPatchCost);
  for_each(executor_, grid.cells(), MoveCentre{job, true});
  Job sampled = job;
  sampled.stride = row_stride(image.height / grid.rows);
  for (int i = 1; i < iterations; ++i) {
    sampled.phase = i;
    for_each_in_lanes<MovePatch>(executor_, sampled, kPatchCost / sampled.stride);
    for_each(executor_, grid.cells(), MoveCentre{job, false});
  }
  for_each_in_lanes<LabelPatch>(executor_, job, kPatchCost);
  return {job.clusters, image.width, image.height};
}

}  // namespace felzen::slic
