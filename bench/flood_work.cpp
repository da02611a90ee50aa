// Counts the work of flooding a 1080p frame, by running the GPU's phases on the host executor.
//
//   felzen_flood_work PHOTO...
#include <fmt/format.h>

#include <filesystem>

#include "bench/photo.hpp"
#include "host/io/read_image.hpp"
#include "tests/flood/host_flood.hpp"

int main(int argc, char** argv) try {
  using namespace felzen;
  constexpr auto kRow = "{:<22}{:>8}{:>15}{:>22}{:>22}{:>13}\n";
  fmt::print(kRow, "photograph", "rounds", "grid barriers", "edges read, main pass",
             "edges read, size pass", "bytes/pixel");
  for (const std::filesystem::path path : std::span(argv + 1, argc - 1)) {
    const bench::Photo photo =
        bench::Photo::of(path.filename(), io::read_image(path).view).fitted(1920, 1080);
    const ImageView image = photo.view();
    const test::Flooded flooded = test::flood_on_host({&image, 1}, {}, {.threads = 1});
    const auto& [main, size] = flooded.work;
    const double state_bytes = double(flooded.state_bytes) / double(image.pixels());
    fmt::print(kRow, photo.name, fmt::format("{} + {}", flooded.rounds[0], flooded.rounds[1]),
               main.grid_barriers + size.grid_barriers, main.gathered_edges, size.gathered_edges,
               fmt::format("{:.1f}", state_bytes + kDirections * sizeof(float)));
  }
  return 0;
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 1;
}
