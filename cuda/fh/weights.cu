#include "cuda/fh/weights.hpp"

#include <algorithm>

#include "cuda/image/plane_blur.cuh"
#include "cuda/runtime/for_each.cuh"

namespace felzen {
namespace {

using flood::Graph;
using flood::Grid;
using flood::kTileSide;

constexpr int kThreads = 256;
constexpr int kPixelsPerThread = flood::kTilePixels / kThreads;
constexpr int kDefaultRadius = 4;  // That of sigma 0.8, which gets unrolled loops.
constexpr int kAnyRadius = -1;
constexpr int kWidestFusedRadius = 16;
// A tile's edges reach one column to the right, and one row up and down.
constexpr int kColumns = kTileSide + 1;
constexpr int kRows = kTileSide + 2;

FELZEN_HD void store_weight(const Graph& graph, const Grid& grid, int x, int y, int direction,
                            float squares, bool masked) {
  const u32 bits = grid.has_edge(x, y, direction) ? weight_from_squares(squares) : kAbsentWeight;
  graph.weight(grid.pixel(x, y), direction) = masked ? flood::kMaskedPixel : bits;
}

template <class T>
__device__ void load_tile(const Source& source, const Blur& blur, int channel, int left, int top,
                          int columns, int rows, float* levels) {
  for (int i = int(threadIdx.x); i < columns * rows; i += kThreads)
    levels[i] = source.level<T>(blur.inside(left + i % columns, source.width),
                                blur.inside(top + i / columns, source.height), channel);
}

// A block blurs one tile in shared memory, a channel at a time, and sums the squared differences
// in registers, so nothing but the weights reaches global memory.
template <int kRadius, bool kMasked>
__global__ __launch_bounds__(kThreads, 3) void blur_and_weigh(const Source* sources, Graph graph,
                                                              Blur blur) {
  constexpr int kRoom = 2 * (kRadius == kAnyRadius ? kWidestFusedRadius : kRadius);
  __shared__ float levels[(kRows + kRoom) * (kColumns + kRoom)];
  __shared__ float along_x[(kRows + kRoom) * kColumns];
  const int radius = kRadius == kAnyRadius ? blur.radius : kRadius;
  const int raw_columns = kColumns + 2 * radius;
  const int raw_rows = kRows + 2 * radius;

  const u32 image = graph.grid_of_tile(blockIdx.x);
  const Grid grid = graph.grids[image];
  const Source source = sources[image];
  const int left = grid.tile_left(blockIdx.x);
  const int top = grid.tile_top(blockIdx.x);
  const int column = int(threadIdx.x) % kTileSide;
  const int first_row = int(threadIdx.x) / kTileSide * kPixelsPerThread;
  const float* const own = levels + (first_row + 1) * kColumns + column;

  float squares[kPixelsPerThread][kDirections] = {};
  for (int channel = 0; channel < source.colours; ++channel) {
    __syncthreads();
    visit_sample_type(source.type, [&](auto zero) {
      load_tile<decltype(zero)>(source, blur, channel, left - radius, top - 1 - radius, raw_columns,
                                raw_rows, levels);
    });
    __syncthreads();
    for (int i = int(threadIdx.x); i < raw_rows * kColumns; i += kThreads) {
      const float* const centre = levels + i / kColumns * raw_columns + i % kColumns + radius;
      along_x[i] = blur_at<kMasked>(blur.taps, radius, [&](int step) { return centre[step]; });
    }
    __syncthreads();
    for (int i = int(threadIdx.x); i < kRows * kColumns; i += kThreads) {
      const float* const centre = along_x + i + radius * kColumns;
      levels[i] =
          blur_at<kMasked>(blur.taps, radius, [&](int step) { return centre[step * kColumns]; });
    }
    __syncthreads();
    FELZEN_UNROLL
    for (int i = 0; i < kPixelsPerThread * kDirections; ++i) {
      const int row = i / kDirections;
      const int direction = i % kDirections;
      squares[row][direction] =
          add_squared_difference(squares[row][direction], own[row * kColumns],
                                 own[(row + step_y(direction)) * kColumns + step_x(direction)]);
    }
  }

  FELZEN_UNROLL
  for (int i = 0; i < kPixelsPerThread * kDirections; ++i) {
    const int row = i / kDirections;
    const int direction = i % kDirections;
    const int x = left + column;
    const int y = top + first_row + row;
    if (x < grid.width && y < grid.height && direction < graph.directions)
      store_weight(graph, grid, x, y, direction, squares[row][direction],
                   is_masked(own[row * kColumns]));
  }
}

// A blur too wide for shared memory goes through global memory, and this adds each channel.
struct WeighPlane {
  int channel;
  int colours;
  Grid grid;
  Graph graph;
  const float* smooth;

  FELZEN_HD void operator()(std::size_t i) const {
    const int x = int(u32(i) % grid.width);
    const int y = int(u32(i) / grid.width);
    for (int direction = 0; direction < graph.directions; ++direction) weigh(i, x, y, direction);
  }

  // The sums of squares live in the weight planes, as bits, until the last channel.
  FELZEN_HD void weigh(std::size_t i, int x, int y, int direction) const {
    u32& cell = graph.weight(grid.pixel(x, y), direction);
    const float other = smooth[i + (grid.has_edge(x, y, direction) ? grid.offset(direction) : 0)];
    const float sum = add_squared_difference(channel ? bit_cast<float>(cell) : 0, smooth[i], other);
    if (channel + 1 < colours)
      cell = bit_cast<u32>(sum);
    else
      store_weight(graph, grid, x, y, direction, sum, is_masked(smooth[i]));
  }
};

template <int kRadius>
auto fused_kernel(bool masked) {
  return masked ? blur_and_weigh<kRadius, true> : blur_and_weigh<kRadius, false>;
}

}  // namespace

void enqueue_weights(Stream stream, std::span<const Source> sources, const Source* calibrated,
                     std::span<const Grid> grids, const Graph& graph, const Blur& blur,
                     float* scratch) {  // NOLINT(readability-non-const-parameter)
  if (blur.radius <= kWidestFusedRadius) {
    const bool masked = std::ranges::any_of(sources, &Source::may_be_masked);
    launch(blur.radius == kDefaultRadius ? fused_kernel<kDefaultRadius>(masked)
                                         : fused_kernel<kAnyRadius>(masked),
           {graph.tiles, kThreads}, stream, calibrated, graph, blur);
    return;
  }
  for (std::size_t image = 0; image < grids.size(); ++image) {
    const Grid grid = grids[image];
    const int colours = sources[image].colours;
    float* const smooth = scratch + grid.pixels();
    for (int channel = 0; channel < colours; ++channel) {
      enqueue_plane_blur(stream, grid.pixels(),
                         {calibrated + image, channel, blur, scratch, smooth});
      for_each_on_gpu(stream, grid.pixels(), WeighPlane{channel, colours, grid, graph, smooth});
    }
  }
}

}  // namespace felzen
