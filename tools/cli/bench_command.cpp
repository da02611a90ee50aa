#include <CLI/CLI.hpp>
#include <iostream>

#include "bench/comparison.hpp"
#include "bench/table.hpp"
#include "host/io/decode.hpp"
#include "host/io/module.hpp"
#include "host/io/read_image.hpp"
#include "host/jobs/json.hpp"
#include "tools/cli/device_arguments.hpp"
#include "tools/cli/method_arguments.hpp"

asm(".pushsection .rodata\n"
    "felzen_sample: .incbin \"" FELZEN_SAMPLE
    "\"\n"
    "felzen_sample_end:\n"
    ".popsection");
extern "C" [[gnu::visibility("hidden")]] const std::uint8_t felzen_sample[];
extern "C" [[gnu::visibility("hidden")]] const std::uint8_t felzen_sample_end[];

namespace felzen::cli {
namespace {

using jobs::Json;

struct BenchArguments {
  std::vector<std::string> images;
  std::vector<std::string> sizes;
  double seconds = 1;
  bool json = false;
  bool no_peer = false;
  MethodArguments method;
  DeviceArguments device;
};

io::Image built_in_sample() {
  const std::size_t size = felzen_sample_end - felzen_sample;
  const io::FileBytes file{io::allocate(size), size};
  std::copy_n(felzen_sample, size, file.buffer.get());
  return io::decode(file, {});
}

std::vector<bench::Size> parse_sizes(const std::vector<std::string>& texts) {
  if (texts.empty()) return {std::begin(bench::kStandardSizes), std::end(bench::kStandardSizes)};
  std::vector<bench::Size> sizes;
  for (const std::string& text : texts) {
    bench::Size size{};
    char between = 0;
    std::istringstream in(text);
    if (!(in >> size.width >> between >> size.height) || between != 'x' || !in.eof() ||
        std::min(size.width, size.height) < 1 || std::max(size.width, size.height) > 30000)
      throw InvalidInput("--sizes takes WxH, with sides from 1 to 30000, not '" + text + "'");
    sizes.push_back(size);
  }
  return sizes;
}

bench::Peer find_peer() {
  try {
    return reinterpret_cast<bench::Peer>(
        io::module_symbol("libfelzen_opencv_peer.so", "felzen_opencv_peer"));
  } catch (const Error&) {
    std::cerr << "felzen: OpenCV's ximgproc is not installed, so it is left out\n";
    return nullptr;
  }
}

Json to_json(const bench::Row& row) {
  Json json = {{"image", row.image},
               {"width", row.size.width},
               {"height", row.size.height},
               {"engine", row.engine},
               {"runs", row.runs},
               {"median_ms", row.median_ms},
               {"p99_ms", row.p99_ms},
               {"speed_up", row.speed_up},
               {"segments", row.segments},
               {"labels_match", row.labels_match ? Json(*row.labels_match) : Json()},
               {"bytes_per_pixel", row.bytes_per_pixel ? Json(*row.bytes_per_pixel) : Json()},
               {"stages_ms", Json::object()}};
  for (const StageTime& stage : row.stages) json["stages_ms"][stage.name] = stage.ms;
  return json;
}

void run(const BenchArguments& arguments) {
  const bench::Plan plan{arguments.method.options(), arguments.device.placement(),
                         arguments.seconds, arguments.no_peer ? nullptr : find_peer()};
  const std::vector<bench::Size> sizes = parse_sizes(arguments.sizes);
  std::vector<bench::Photo> photos;
  photos.reserve(arguments.images.size() + 1);
  for (const std::string& path : arguments.images)
    photos.push_back(bench::Photo::of(path, io::read_image(path).view));
  if (photos.empty()) photos.push_back(bench::Photo::of("sample", built_in_sample().view));

  Json json = Json::array();
  std::vector<bench::Row> all;
  for (const bench::Photo& photo : photos) {
    if (!arguments.json) std::cout << photo.name << '\n' << bench::table_header() << std::flush;
    for (const bench::Size size : sizes) {
      for (const bench::Row& row : bench::compare(photo.fitted(size.width, size.height), plan)) {
        all.push_back(row);
        json.push_back(to_json(row));
        if (!arguments.json) std::cout << bench::table_line(row) << std::flush;
      }
    }
  }
  std::cout << (arguments.json ? jobs::to_line(json) + '\n' : bench::table_notes(all));
  if (!bench::all_exact(all)) throw Error("labels differ between devices");
}

}  // namespace

void add_bench_command(CLI::App& app) {
  const auto arguments = std::make_shared<BenchArguments>();
  CLI::App& command = *app.add_subcommand("bench", "Time the GPU, the CPU and OpenCV side by side");
  command.add_option("IMAGE", arguments->images, "Photographs; by default a built-in one")
      ->default_str("");
  command.add_option("--sizes", arguments->sizes, "WxH,... that each image is fitted to")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->default_str("481x321,1280x720,1920x1080,3840x2160");
  command
      .add_option("--seconds", arguments->seconds,
                  "Least time per row. More gives steadier figures")
      ->check(CLI::Range(0.0, 3600.0));
  command.add_flag("--no-opencv", arguments->no_peer,
                   "Leave out OpenCV, which takes most of the time");
  arguments->method.add_to(command, false);
  arguments->device.add_to(command);
  command.add_flag("--json", arguments->json, "Print the rows as JSON");
  command.callback([arguments] { run(*arguments); });
}

}  // namespace felzen::cli
