#include <CLI/CLI.hpp>
#include <iostream>

#include <felzen/error.hpp>

#include "host/jobs/segment_file.hpp"
#include "tools/cli/device_arguments.hpp"
#include "tools/cli/file_arguments.hpp"
#include "tools/cli/method_arguments.hpp"
#include "tools/cli/output_arguments.hpp"

namespace felzen::cli {
namespace {

struct SegmentArguments {
  std::string image;
  std::string labels;
  OutputArguments outputs;
  bool show = false;
  bool json = false;
  bool verify = false;
  MethodArguments method;
  InputArguments input;
  DeviceArguments device;
};

void run(const SegmentArguments& arguments) {
  const jobs::Outputs outputs =
      arguments.outputs.outputs(arguments.labels, !arguments.input.range(), arguments.show);
  if (!arguments.json && !arguments.verify && !arguments.show &&
      std::ranges::all_of(outputs.names(), &std::filesystem::path::empty))
    throw CLI::RequiredError("An output, such as -o LABELS,");
  const jobs::Settings settings{arguments.method.variants(), arguments.input.read_options(),
                                arguments.input.range()};
  const jobs::SegmentReport report = jobs::segment_file({
      .input = arguments.image,
      .settings = settings,
      .outputs = outputs,
      .verify = arguments.verify,
      .show = arguments.show,
      .placement_for =
          [&](double pixels) { return arguments.device.placement_for(pixels, settings.first()); },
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
  arguments->outputs.add_to(command, OutputArguments::Naming::files);
  command.add_flag(
      "--show", arguments->show,
      "Open a window, with sliders for k and sigma. q closes it and writes the outputs");
  arguments->method.add_to(command, true);
  arguments->input.add_to(command);
  arguments->device.add_to(command);
  command.add_flag("--json", arguments->json, "Print the segment count, device and times as JSON");
  command.add_flag("--verify", arguments->verify,
                   "Also run the CPU reference; fail on any difference");
  command.callback([arguments] { run(*arguments); });
}

}  // namespace felzen::cli
