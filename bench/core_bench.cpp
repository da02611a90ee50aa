// `felzen bench` for a host that has only a compiler.
//
//   felzen_core_bench IMAGE.ppm    times the image, or a painted one if there is no such file
//   felzen_core_bench --gpu        names the GPU, and fails if there is none
//
// It leaves the 1080p frame that it timed as IMAGE.ppm.1080p, for timing other programs.
#include <fstream>
#include <iostream>

#include "bench/comparison.hpp"
#include "bench/table.hpp"
#include "tests/support/inputs.hpp"

namespace {

using felzen::bench::Photo;

Photo load(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  if (!file) return {"painted discs", 1920, 1080, felzen::test::photograph(1920, 1080, 1).bytes};
  Photo photo{path};
  std::string magic;
  int white = 0;
  (file >> magic >> photo.width >> photo.height >> white).get();
  if (magic != "P6" || white != 255 || photo.width < 1 || photo.height < 1)
    throw felzen::InvalidInput(path + ": not an 8-bit binary PPM without comments");
  photo.rgb.resize(3 * photo.view().pixels());
  if (!file.read(reinterpret_cast<char*>(photo.rgb.data()), std::ssize(photo.rgb)))
    throw felzen::InvalidInput(path + ": truncated");
  return photo;
}

}  // namespace

int main(int argc, char** argv) try {
  namespace bench = felzen::bench;
  if (argc != 2) throw felzen::InvalidInput("usage: felzen_core_bench IMAGE.ppm");
  if (argv[1] == std::string("--gpu")) {
    const std::vector<felzen::GpuInfo> gpus = felzen::list_gpus();
    if (gpus.empty()) throw felzen::DeviceError("no usable GPU or driver");
    std::cout << gpus.front().name << '\n';
    return 0;
  }
  const Photo photo = load(argv[1]);
  const Photo full_hd = photo.fitted(1920, 1080);
  std::ofstream saved(argv[1] + std::string(".1080p"), std::ios::binary);
  (saved << "P6 1920 1080 255\n")
      .write(reinterpret_cast<const char*>(full_hd.rgb.data()), std::ssize(full_hd.rgb));
  std::cout << photo.name << '\n' << bench::table_header();
  bool exact = true;
  for (const bench::Size size : bench::kStandardSizes) {
    const std::vector<bench::Row> rows = bench::compare(photo.fitted(size.width, size.height), {});
    for (const bench::Row& row : rows) std::cout << bench::table_line(row) << std::flush;
    exact &= bench::all_exact(rows);
  }
  return exact ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
