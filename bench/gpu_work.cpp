// Counts a GPU's work on a 1080p frame, by running its phases on the host.
//
//   felzen_gpu_work PHOTO...
#include <fmt/format.h>

#include <filesystem>

#include "bench/host_flood.hpp"
#include "bench/photo.hpp"
#include "cuda/image/staging.hpp"
#include "cuda/methods/ers/graph_builder.hpp"
#include "cuda/methods/ers/parallel_greedy.hpp"
#include "host/io/read_image.hpp"

namespace felzen::bench {
namespace {

void count_flooding(const ImageView& image) {
  const Flooded flooded = flood_on_host({&image, 1}, {}, {.threads = 1});
  const auto& [main, size] = flooded.work;
  fmt::print("  fh: {} + {} rounds, {} grid barriers, {} + {} edges read for lists, ",
             flooded.rounds[0], flooded.rounds[1], main.grid_barriers + size.grid_barriers,
             main.gathered_edges, size.gathered_edges);
  fmt::print("{:.1f} bytes per pixel\n",
             double(flooded.state_bytes) / double(image.pixels()) + kDirections * sizeof(float));
}

void count_ers(const ImageView& image) {
  Executor executor({Device::cpu()});
  ImageStaging staging(executor);
  const Source& source = staging.stage(image);
  PixelReader reader(executor);
  ers::GraphBuilder builder(executor);
  ers::ParallelGreedy greedy(executor);
  greedy.choose_all(builder.build(reader.rgb({source, &source}, {}), {}), 1 << 20);
  const ers::ParallelGreedy::Work work = greedy.work();
  fmt::print("  ers: {} rounds, {} edge visits, {} wakings\n", work.rounds, work.edge_visits,
             work.wakings);
}

}  // namespace
}  // namespace felzen::bench

int main(int argc, char** argv) try {
  namespace bench = felzen::bench;
  for (const std::filesystem::path path : std::span(argv + 1, argc - 1)) {
    const bench::Photo photo =
        bench::Photo::of(path.filename(), felzen::io::read_image(path).view).fitted(1920, 1080);
    fmt::print("{}\n", photo.name);
    bench::count_flooding(photo.view());
    bench::count_ers(photo.view());
  }
  return 0;
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 1;
}
