#include <CLI/CLI.hpp>
#include <iostream>

#include <felzen/error.hpp>

#include "host/io/volumes/volume.hpp"
#include "host/jobs/segment_volume.hpp"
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
  std::string axes;
  std::vector<double> spacing;
  std::optional<std::size_t> memory;
  std::string scratch;
  bool show = false;
  bool json = false;
  bool verify = false;
  MethodArguments method;
  InputArguments input;
  DeviceArguments device;
};

jobs::VolumeSettings volume_settings(const SegmentArguments& arguments) {
  jobs::VolumeSettings settings{arguments.axes.empty() ? "zyx" : arguments.axes, arguments.spacing};
  const std::optional<std::string> neighbours = arguments.method.given("connectivity");
  if (!neighbours) return settings;
  if (!arguments.method.method().takes("connectivity"))
    throw InvalidInput("--connectivity has no effect with --method " +
                       arguments.method.method().name);
  if (neighbours != "6" && neighbours != "26")
    throw InvalidInput("a volume's --connectivity must be 6 or 26");
  settings.neighbours = std::stoi(*neighbours);
  return settings;
}

void add_scientific_options(CLI::App& command, SegmentArguments& arguments) {
  command
      .add_option("--axes", arguments.axes,
                  "The input is a volume with these axes, such as zyx or czyx. Its --connectivity "
                  "is 6 (default) or 26")
      ->type_name("AXES");
  command
      .add_option("--spacing", arguments.spacing,
                  "A voxel's size along the spatial axes, if not the file's")
      ->type_name("A,B,C")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->default_str("");
  command
      .add_option("--memory", arguments.memory,
                  "A TIFF, slide or GDAL raster that may need more, such as 4G, is read by strips. "
                  "By default what is free")
      ->transform(CLI::AsSizeValue(false).description(""))
      ->type_name("SIZE");
  command
      .add_option("--scratch", arguments.scratch,
                  "Where its edges then go, if not beside the outputs")
      ->type_name("DIR");
}

void run(const SegmentArguments& arguments) {
  const jobs::Outputs outputs =
      arguments.outputs.outputs(arguments.labels, !arguments.input.has_range(), arguments.show);
  if (!arguments.json && !arguments.verify && !arguments.show &&
      std::ranges::all_of(outputs.names(), &std::filesystem::path::empty))
    throw CLI::RequiredError("An output, such as -o LABELS,");
  const bool is_volume = !arguments.axes.empty() || io::has_nifti_extension(arguments.image);
  if (!is_volume && !arguments.spacing.empty())
    throw InvalidInput("--spacing has no effect without --axes");
  const jobs::Settings settings =
      arguments.input.settings(arguments.method.variants({}, is_volume ? "connectivity" : ""));
  const jobs::SegmentJob job{
      .input = arguments.image,
      .settings = settings,
      .outputs = outputs,
      .verify = arguments.verify,
      .show = arguments.show,
      .placement_for =
          [&](double pixels) { return arguments.device.placement_for(pixels, settings.first()); },
      .memory = arguments.memory,
      .scratch = arguments.scratch,
  };
  jobs::SegmentReport report;
  try {
    report =
        is_volume ? jobs::segment_volume(job, volume_settings(arguments)) : jobs::segment_file(job);
  } catch (const jobs::Interrupted&) {
    throw CLI::RuntimeError(kInterruptedStatus);
  }
  if (!report.warning.empty()) std::cerr << "felzen: warning: " << report.warning << '\n';
  if (arguments.json)
    std::cout << report.json << '\n';
  else
    std::cerr << report.summary << '\n';
}

}  // namespace

void add_segment_command(CLI::App& app) {
  const auto arguments = std::make_shared<SegmentArguments>();
  CLI::App& command = *app.add_subcommand("segment", "Segment one image or volume");
  command
      .add_option("IMAGE", arguments->image,
                  "JPEG, PNG, TIFF, .npy, VRT, a slide, NIfTI and others")
      ->required();
  command.add_option("-o,--output", arguments->labels, "Labels: .npy, 16-bit .png or 32-bit .tif")
      ->type_name("FILE");
  arguments->outputs.add_to(command, OutputArguments::Naming::files);
  command.add_flag(
      "--show", arguments->show,
      "Open a window, with sliders for k and sigma. q closes it and writes the outputs");
  arguments->method.add_to(command, true);
  arguments->input.add_to(command);
  add_scientific_options(command, *arguments);
  arguments->device.add_to(command);
  command.add_flag("--json", arguments->json, "Print the segment count, device and times as JSON");
  command.add_flag("--verify", arguments->verify,
                   "Also run the CPU reference; fail on any difference");
  command.callback([arguments] { run(*arguments); });
}

}  // namespace felzen::cli
