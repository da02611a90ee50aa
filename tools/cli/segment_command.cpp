#include <CLI/CLI.hpp>
#include <iostream>

#include <felzen/error.hpp>

#include "host/jobs/segment_file.hpp"
#include "tools/cli/device_arguments.hpp"
#include "tools/cli/file_arguments.hpp"
#include "tools/cli/method_arguments.hpp"

namespace felzen::cli {
namespace {

struct SegmentArguments {
  std::string image;
  std::string labels;
  std::string preview;
  std::string stats;
  std::string adjacency;
  std::string style = "boundaries";
  bool json = false;
  bool verify = false;
  MethodArguments method;
  InputArguments input;
  DeviceArguments device;
};

void run(const SegmentArguments& arguments) {
  const jobs::SegmentReport report = jobs::segment_file({
      .input = arguments.image,
      .settings = {arguments.method.options(), arguments.method.scales(),
                   arguments.input.read_options(), arguments.input.range()},
      .outputs = {arguments.labels, arguments.preview, arguments.stats, arguments.adjacency,
                  parse_style(arguments.style), !arguments.input.range()},
      .verify = arguments.verify,
      .placement_for =
          [&](double pixels) {
            return arguments.device.placement_for(pixels, arguments.method.options());
          },
  });
  if (!report.warning.empty()) std::cerr << "felzen: warning: " << report.warning << '\n';
  if (arguments.json)
    std::cout << report.json << '\n';
  else
    std::cerr << report.summary << '\n';
}

}  // namespace

void add_segment_command(CLI::App& app) {
  const auto arguments = std::make_shared<SegmentArguments>();
  CLI::App& command = *app.add_subcommand("segment", "Segment one image");
  command.add_option("IMAGE", arguments->image, "JPEG, PNG, TIFF, WebP, PNM, .npy and others")
      ->required();
  command.add_option("-o,--output", arguments->labels, "Labels: .npy, 16-bit .png or 32-bit .tif")
      ->type_name("FILE");
  command.add_option("--preview", arguments->preview, "A picture of the segments: .png or .jpg")
      ->type_name("FILE");
  add_style_option(command, arguments->style);
  command
      .add_option("--stats", arguments->stats,
                  "Each segment's area, box, centroid and mean: .csv or .json")
      ->type_name("FILE");
  command
      .add_option("--adjacency", arguments->adjacency,
                  "Touching segments and their border lengths: .csv or .json")
      ->type_name("FILE");
  arguments->method.add_to(command, true);
  arguments->input.add_to(command);
  arguments->device.add_to(command);
  command.add_flag("--json", arguments->json, "Print the segment count, device and times as JSON");
  command.add_flag("--verify", arguments->verify,
                   "Also run the CPU reference; fail on any difference");
  command.callback([arguments, &command] {
    if (command.count("--style") && arguments->preview.empty())
      throw InvalidInput("--style has no effect without --preview FILE");
    if (!arguments->json && !arguments->verify &&
        (arguments->labels + arguments->preview + arguments->stats + arguments->adjacency).empty())
      throw CLI::RequiredError("An output, such as -o LABELS,");
    run(*arguments);
  });
}

}  // namespace felzen::cli
