#include "cuda/methods/volume/supervoxels.hpp"

#include <algorithm>

#include "cuda/primitives/region_walks.cuh"
#include "cuda/runtime/vectorised_for_each.cuh"

namespace felzen::volume {
namespace {

constexpr float kNowhere = 1e18f;

struct Centre {
  float place[kAxes];
  float colour[3];
};

enum Sum { kPlace = 0, kColour = kAxes, kCount = kColour + 3, kSums = kCount + 1 };

/// Turns levels into whole quarters of a unit of colour, so that their sums are exact.
struct ToSteps {
  float* levels;
  u32 voxels;
  int colours;
  bool lab;

  FELZEN_HD void operator()(std::size_t i) const {
    if (is_masked(levels[i])) return;
    float* const own = levels + i;
    if (colours == 3 && lab) {
      const Lab colour = Lab::of(own[0], own[voxels], own[2 * std::size_t{voxels}]);
      own[0] = float(colour.l());
      own[voxels] = float(colour.a());
      own[2 * std::size_t{voxels}] = float(colour.b());
      return;
    }
    // Grey counts like lightness, from 0 to 100, but stays linear in what was measured.
    const float scale = Lab::kStepsPerUnit * (lab ? 100.f / 255 : 1);
    for (int c = 0; c < colours; ++c)
      own[std::size_t{voxels} * c] =
          float(quantised(clipped(own[std::size_t{voxels} * c], 255) * scale, 1023));
  }
};

struct Job {
  Voxels voxels;
  int cells[kAxes];
  float weights[kAxes];  ///< Of a squared distance in voxels.
  Centre* centres;
  i32* clusters;
  bool seeding;

  FELZEN_HD int cell_at(int axis, int place) const {
    return int(((i64{place} + 1) * cells[axis] - 1) / voxels.lengths[axis]);
  }
  FELZEN_HD int start_of(int axis, int cell) const {
    return int(i64{cell} * voxels.lengths[axis] / cells[axis]);
  }
};

/// Takes some rows of one slice within one cell, which share their candidates.
template <int kLanes, int kColours>
struct Assign : Job {
  // A CPU's task is four rows across the cell, and a GPU's is one voxel.
  static constexpr int kRows = kLanes > 1 ? 4 : 1;

  FELZEN_HD u32 tasks_per_cell(int axis) const {
    const u32 longest = divide_up(voxels.lengths[axis], cells[axis]);
    if (axis == kY) return divide_up(longest, u32{kRows});
    return kLanes > 1 ? 1 : longest;
  }
  std::size_t count() const {
    return std::size_t(voxels.lengths[kZ]) * cells[kY] * cells[kX] * tasks_per_cell(kY) *
           tasks_per_cell(kX);
  }

  struct Candidate {
    i32 cluster;
    float across[kRows];  ///< The distance along z and y, or infinity for a row out of reach.
  };

  // As in the paper, a centre reaches as far as a cell is long. A voxel's own cell always counts.
  FELZEN_HD int list(int z, int y, const int* own, Candidate* candidates) const {
    const auto reaches = [&](int axis, float offset) {
      return fabsf(offset) * float(cells[axis]) <= float(voxels.lengths[axis]);
    };
    const int around = seeding ? 0 : 1;
    const auto first = [&](int axis) { return greater(own[axis] - around, 0); };
    const auto last = [&](int axis) { return lesser(own[axis] + around, cells[axis] - 1); };
    int count = 0;
    for (int k = first(kZ); k <= last(kZ); ++k) {
      for (int j = first(kY); j <= last(kY); ++j) {
        for (int i = first(kX); i <= last(kX); ++i) {
          const i32 cluster = (k * cells[kY] + j) * cells[kX] + i;
          const bool is_own = (k == own[kZ]) & (j == own[kY]) & (i == own[kX]);
          const float dz = float(z) - centres[cluster].place[kZ];
          if (!is_own && !reaches(kZ, dz)) continue;
          const float centre_y = centres[cluster].place[kY];
          int rows_reached = 0;
          candidates[count].cluster = cluster;
          FELZEN_UNROLL_ALWAYS
          for (int r = 0; r < kRows; ++r) {
            const float dy = float(y + r) - centre_y;
            const bool counts = is_own | reaches(kY, dy);
            candidates[count].across[r] =
                counts ? weights[kZ] * dz * dz + weights[kY] * dy * dy : HUGE_VALF;
            rows_reached += counts;
          }
          count += rows_reached > 0;
        }
      }
    }
    return count;
  }

  FELZEN_HD void operator()(std::size_t index) const {
    const std::size_t piece = index / tasks_per_cell(kX);
    const auto band = u32(piece / cells[kX]);
    const u32 cell_row = band / tasks_per_cell(kY);
    const int z = int(cell_row / cells[kY]);
    const int own[] = {cell_at(kZ, z), int(cell_row % cells[kY]), int(piece % cells[kX])};
    const int y = start_of(kY, own[kY]) + kRows * int(band % tasks_per_cell(kY));
    const int rows = lesser(kRows, start_of(kY, own[kY] + 1) - y);
    if (rows <= 0) return;
    const int begin = start_of(kX, own[kX]) + int(index % tasks_per_cell(kX));
    const int cell_end = start_of(kX, own[kX] + 1);
    const int end = kLanes > 1 ? cell_end : lesser(begin + 1, cell_end);
    Candidate candidates[27];
    const int count = list(z, y, own, candidates);
    const std::size_t start = z * voxels.stride(kZ) + y * voxels.stride(kY);
    for (int x = begin; x < end; x += kLanes)
      choose(start + x, x, lesser(kLanes, end - x), rows, z, candidates, count);
  }

  FELZEN_HD void choose(std::size_t voxel, int x, int lanes, int rows, int z,
                        const Candidate* candidates, int count) const {
    // As bits, since GCC would turn a comparison with `lanes` into loops that copy single bytes.
    const u32 inside = (1u << lanes) - 1;
    float colour[kRows][kColours][kLanes];
    float nearest[kRows][kLanes];
    i32 chosen[kRows][kLanes];
    for (int r = 0; r < kRows; ++r) {
      const std::size_t start = voxel + lesser(r, rows - 1) * voxels.stride(kY);
      FELZEN_SIMD
      for (int lane = 0; lane < kLanes; ++lane) {
        FELZEN_UNROLL_ALWAYS
        for (int c = 0; c < kColours; ++c)
          colour[r][c][lane] = inside >> lane & 1 ? voxels.planes.plane(c)[start + lane] : 0;
        nearest[r][lane] = HUGE_VALF;
        chosen[r][lane] = kMaskedLabel;  // NaN is never the nearest.
      }
    }
    for (int k = 0; k < count; ++k) {
      FELZEN_KEEP_TURNS_APART;
      const Candidate candidate = candidates[k];
      const Centre centre = centres[candidate.cluster];
      const i32 label = 2 * candidate.cluster + z % 2;
      FELZEN_SIMD
      for (int lane = 0; lane < kLanes; ++lane) {
        const float dx = float(x + lane) - centre.place[kX];
        FELZEN_UNROLL_ALWAYS
        for (int r = 0; r < kRows; ++r) {
          float distance = candidate.across[r] + weights[kX] * dx * dx;
          FELZEN_UNROLL_ALWAYS
          for (int c = 0; c < kColours; ++c)
            distance = add_squared_difference(distance, colour[r][c][lane], centre.colour[c]);
          // Candidates come in rising order. A conditional store would cost a branch.
          chosen[r][lane] = greater(chosen[r][lane], label | -i32(!(distance < nearest[r][lane])));
          nearest[r][lane] = lesser(nearest[r][lane], distance);
        }
      }
    }
    for (int r = 0; r < rows; ++r) {
      i32* const row = clusters + voxel + r * voxels.stride(kY);
      FELZEN_SIMD
      for (int lane = 0; lane < kLanes; ++lane)
        if (inside >> lane & 1) row[lane] = chosen[r][lane];
    }
  }
};

template <int kLanes>
using AssignGrey = Assign<kLanes, 1>;
template <int kLanes>
using AssignColour = Assign<kLanes, 3>;

struct AddRun {
  Voxels voxels;

  FELZEN_HD void operator()(int row, int begin, int end, Tally<u64> tally) const {
    const u64 length = end - begin;
    tally.add(kCount, length);
    tally.add(kPlace + int{kZ}, length * (row / voxels.lengths[kY]));
    tally.add(kPlace + int{kY}, length * (row % voxels.lengths[kY]));
    tally.add(kPlace + int{kX}, length * (begin + end - 1) / 2);
    for (int c = 0; c < voxels.planes.colours; ++c) {
      const float* const line = voxels.planes.plane(c) + row * voxels.stride(kY);
      i32 sum = 0;
      for (int x = begin; x < end; ++x) sum += i32(line[x]);
      tally.add(kColour + c, sum);
    }
  }
};

struct MoveCentre {
  const u64* sums;  ///< Of its even slices, and then of its odd ones.
  Centre* centres;
  bool seeding;

  FELZEN_HD void operator()(std::size_t cluster) const {
    const auto sum = [&](int i) {
      return double(sums[2 * cluster * kSums + i] + sums[(2 * cluster + 1) * kSums + i]);
    };
    if (sum(kCount) == 0) {
      if (seeding) centres[cluster] = {{}, {kNowhere}};
      return;
    }
    for (int i = 0; i < 3; ++i) {
      centres[cluster].place[i] = float(sum(kPlace + i) / sum(kCount));
      centres[cluster].colour[i] = float(sum(kColour + i) / sum(kCount));
    }
  }
};

struct CountUnmasked {
  Planes planes;
  Tally<u64> tally;

  FELZEN_HD void operator()(int y, int begin, int end) const {
    u32 count = 0;
    for (int x = begin; x < end; ++x)
      count += !is_masked(planes.levels[std::size_t(y) * planes.width + x]);
    tally.add(0, count);
  }
};

struct MeasurePart {
  LabelMap clusters;

  FELZEN_HD void operator()(int row, int begin, int end, Tally<u32> tally) const {
    tally.add(0, end - begin);
    tally.raise(1, clusters.row(row)[begin] / 2);
  }
};

// Cells are cubes in space, except along the axes on which the volume is thinner than that.
void fit_cells(Job& job, double cells, double compactness) {
  const auto extent = [&](int axis) {
    return double(job.voxels.lengths[axis]) * job.voxels.spacing[axis];
  };
  const auto count_at = [&](double side) {
    double count = 1;
    for (int axis = 0; axis < kAxes; ++axis)
      count *= std::clamp<double>(extent(axis) / side, 1, job.voxels.lengths[axis]);
    return count;
  };
  // By halving, since cube roots differ between C libraries.
  double side = 1;
  for (int power = 50; power > -10; --power)
    if (const double longer = side + std::ldexp(1., power); count_at(longer) > std::max(cells, 1.))
      side = longer;
  for (int axis = 0; axis < kAxes; ++axis) {
    job.cells[axis] = std::clamp(int(std::lround(std::min(extent(axis) / side, 1e9))), 1,
                                 job.voxels.lengths[axis]);
    const double weight = compactness * Lab::kStepsPerUnit * job.voxels.spacing[axis] / side;
    job.weights[axis] = float(std::min(weight * weight, 1e16));
  }
}

}  // namespace

Clusters cluster_voxels(Executor& executor, const Voxels& voxels, const Slic& settings,
                        i32* clusters) {
  const Executor::Stage stage(executor, "clustering");
  const Planes& planes = voxels.planes;
  for_each(executor, planes.pixels(),
           ToSteps{const_cast<float*>(planes.levels), planes.pixels(), planes.colours,
                   settings.colour_space == Slic::ColourSpace::lab});
  Buffer<u64> sums(executor.space());
  for_each_span(executor, planes.width, planes.height, 64,
                CountUnmasked{planes, Tally<u64>::cleared(executor, sums, 1)});
  const auto unmasked = double(greater(executor.fetch(sums.data()), u64{1}));

  Job job{voxels, {}, {}, nullptr, clusters, true};
  fit_cells(job, settings.segments * (planes.pixels() / unmasked), settings.compactness);
  const u32 count = job.cells[kZ] * job.cells[kY] * job.cells[kX];
  Buffer<Centre> centres(executor.space());
  executor.fill_bytes(job.centres = centres.reserve(count), 0, count);
  for (int pass = 0;; ++pass) {
    job.seeding = pass == 0;
    const std::size_t cost = divide_up(planes.width, job.cells[kX]);
    if (planes.colours == 1)
      for_each_in_lanes<AssignGrey>(executor, job, cost);
    else
      for_each_in_lanes<AssignColour>(executor, job, cost);
    if (pass == settings.iterations) break;
    tally_regions(executor, {clusters, planes.width, planes.height}, 2 * count, kSums, sums,
                  AddRun{voxels});
    for_each(executor, count, MoveCentre{sums.data(), job.centres, job.seeding});
  }
  executor.wait();
  return {count, double(planes.pixels()) / count};
}

Parts measure_parts(Executor& executor, const LabelMap& parts, u32 count,
                    const LabelMap& clusters) {
  Buffer<u32> room(executor.space());
  const std::vector<u32> sums =
      executor.fetch(tally_regions(executor, parts, count, 2, room, MeasurePart{clusters}),
                     2 * std::size_t{count});
  Parts measured;
  for (std::size_t i = 0; i < sums.size(); i += 2) {
    measured.areas.push_back(sums[i]);
    measured.clusters.push_back(i32(sums[i + 1]));
  }
  return measured;
}

}  // namespace felzen::volume
