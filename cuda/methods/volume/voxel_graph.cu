#include "cuda/methods/volume/voxel_graph.hpp"

#include "cuda/runtime/vectorised_for_each.cuh"

namespace felzen::volume {
namespace {

struct BlurAlong {
  Voxels from;
  int axis;
  Blur blur;
  float* to;

  // How far the sample `offset` steps from `place` lies, once the border is taken into account.
  FELZEN_HD std::ptrdiff_t reach(int place, int offset) const {
    return (blur.inside(place + offset, from.lengths[axis]) - place) * from.stride(axis);
  }

  // `blur_at` for a vector of voxels, all of whose taps lie as those of `place` do.
  FELZEN_HD void blur_lanes(const float* centre, int place, float* out) const {
    float sum[kCpuLanes];
    float before[kCpuLanes];
    float after[kCpuLanes];
    FELZEN_SIMD
    for (int lane = 0; lane < kCpuLanes; ++lane) {
      before[lane] = after[lane] = centre[lane];
      sum[lane] = blur.taps[0] * centre[lane];
    }
    for (int i = 1; i <= blur.radius; ++i) {
      FELZEN_KEEP_TURNS_APART;
      const float tap = blur.taps[i];
      const float* const low = centre + reach(place, -i);
      const float* const high = centre + reach(place, i);
      FELZEN_SIMD
      for (int lane = 0; lane < kCpuLanes; ++lane) {
        before[lane] = unmasked_or(low[lane], before[lane]);
        after[lane] = unmasked_or(high[lane], after[lane]);
        sum[lane] = add_tap(sum[lane], tap, before[lane], after[lane]);
      }
    }
    std::memcpy(out, sum, sizeof sum);
  }

  FELZEN_HD void operator()(int row, int begin, int end) const {
    const int across = axis == kY ? row % from.lengths[kY] : row / from.lengths[kY];
    const int margin = axis == kX ? blur.radius : 0;
    for (int c = 0; c < from.planes.colours; ++c) {
      const std::size_t start = std::size_t(c) * from.planes.pixels() + row * from.stride(kY);
      const float* const line = from.planes.levels + start;
      for (int x = begin; x < end;) {
        const int place = axis == kX ? x : across;
        if (x >= margin && x + kCpuLanes <= lesser(end, from.lengths[kX] - margin)) {
          blur_lanes(line + x, place, to + start + x);
          x += kCpuLanes;
          continue;
        }
        to[start + x] = blur_at<true>(blur.taps, blur.radius,
                                      [&](int offset) { return line[x + reach(place, offset)]; });
        ++x;
      }
    }
  }
};

struct Step {
  int z;
  int y;
  int x;
  float factor = 1;
};

constexpr int kMostDirections = 13;

struct Weigh {
  Voxels voxels;
  int directions;
  Step steps[kMostDirections];
  Edge* edges;

  FELZEN_HD void operator()(int row, int begin, int end) const {
    const int z = row / voxels.lengths[kY];
    const int y = row % voxels.lengths[kY];
    const i32 start = row * voxels.lengths[kX];
    for (int d = 0; d < directions; ++d) {
      const Step step = steps[d];
      const bool has_row =
          z + step.z < voxels.lengths[kZ] && u32(y + step.y) < u32(voxels.lengths[kY]);
      const auto offset = i32(step.z * voxels.stride(kZ) + step.y * voxels.stride(kY) + step.x);
      for (int x = begin; x < end; ++x) {
        const i32 a = start + x;
        const i32 b = has_row && u32(x + step.x) < u32(voxels.lengths[kX]) ? a + offset : a;
        float squares = 0;
        for (int c = 0; c < voxels.planes.colours; ++c)
          squares =
              add_squared_difference(squares, voxels.planes.plane(c)[a], voxels.planes.plane(c)[b]);
        const u32 id = u32(a) * directions + d;
        edges[id] = keyed(is_masked(squares) ? WeightedEdge{a, a, 0}
                                             : WeightedEdge{a, b, sqrtf(squares) * step.factor},
                          id);
      }
    }
  }
};

struct HideMasked {
  const Source* source;
  i32* labels;

  FELZEN_HD void operator()(std::size_t i) const {
    if (is_masked(level_at(*source, int(u32(i) % source->width), int(u32(i) / source->width), 0)))
      labels[i] = kMaskedLabel;
  }
};

}  // namespace

Voxels blurred(Executor& executor, Voxels voxels, const Options& options, Buffer<float>& room) {
  if (options.sigma == 0) return voxels;
  const Executor::Stage stage(executor, "blur");
  const std::size_t levels = std::size_t{voxels.planes.pixels()} * voxels.planes.colours;
  // The passes take turns between the two, since the unblurred levels are not needed again.
  float* to = room.reserve(levels);
  for (int axis = kX; axis >= (voxels.lengths[kZ] > 1 ? kZ : kY); --axis) {
    Gaussian gaussian(executor);
    const Blur blur = gaussian.prepare(options.sigma / voxels.spacing[axis], options.convention);
    for_each_span_vectorised(executor, voxels.planes.width, voxels.planes.height, 1,
                             BlurAlong{voxels, axis, blur, to});
    executor.wait();
    to = const_cast<float*>(std::exchange(voxels.planes.levels, to));
  }
  return voxels;
}

std::span<Edge> weigh_edges(Executor& executor, const Voxels& voxels, int directions,
                            Buffer<Edge>& room) {
  const Executor::Stage stage(executor, "weights");
  const std::size_t count = std::size_t{voxels.planes.pixels()} * directions;
  Weigh weigh{voxels, directions, {}, room.reserve(count)};
  // Those within a slice come first, in the order that an image has.
  const int in_slice = directions == 3 ? 2 : 4;
  for (int d = 0; d < directions; ++d) {
    const int beyond = directions == 3 ? 4 : d - in_slice;
    Step& step = weigh.steps[d];
    step = d < in_slice ? Step{0, step_y(d), step_x(d)} : Step{1, beyond / 3 - 1, beyond % 3 - 1};
    // A difference counts for less where unequal voxels spread it over a longer way.
    const auto length = [&](double z, double y, double x) {
      return std::sqrt(z * z * step.z * step.z + y * y * step.y * step.y + x * x * step.x * step.x);
    };
    step.factor =
        float(length(1, 1, 1) / length(voxels.spacing[kZ], voxels.spacing[kY], voxels.spacing[kX]));
  }
  for_each_span(executor, voxels.planes.width, voxels.planes.height, 1, weigh);
  return {room.data(), count};
}

void hide_masked(Executor& executor, const Source* source, u32 voxels, i32* labels) {
  for_each(executor, voxels, HideMasked{source, labels});
}

}  // namespace felzen::volume
