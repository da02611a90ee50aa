#include <CLI/CLI.hpp>
#include <iostream>

#include "host/jobs/batch/batch.hpp"
#include "tools/cli/device_arguments.hpp"
#include "tools/cli/file_arguments.hpp"
#include "tools/cli/method_arguments.hpp"
#include "tools/cli/output_arguments.hpp"

namespace felzen::cli {
namespace {

struct BatchArguments {
  std::string source;
  std::string output;
  std::string format = "png";
  OutputArguments outputs;
  std::string shard = "0/1";
  bool overwrite = false;
  bool json = false;
  MethodArguments method;
  InputArguments input;
  DeviceArguments device;
};

void run(const BatchArguments& arguments) {
  const jobs::Settings settings = arguments.input.settings(arguments.method.variants());
  const jobs::BatchReport report = jobs::run_batch({
      .input = arguments.source,
      .output = arguments.output,
      .settings = settings,
      .suffixes = arguments.outputs.outputs('.' + arguments.format, !arguments.input.has_range()),
      .shard = jobs::Shard::parse(arguments.shard),
      .overwrite = arguments.overwrite,
      .placement_for =
          [&](double pixels) { return arguments.device.placement_for(pixels, settings.first()); },
  });
  if (arguments.json) std::cout << report.json << '\n';
  if (report.interrupted) throw CLI::RuntimeError(kInterruptedStatus);
  if (report.failed) throw CLI::RuntimeError(1);
}

}  // namespace

void add_batch_command(CLI::App& app) {
  const auto arguments = std::make_shared<BatchArguments>();
  CLI::App& command = *app.add_subcommand("batch", "Segment a data set; run it again to resume");
  command.add_option("INPUT", arguments->source, "A folder, or a text file of one name per line")
      ->required();
  command.add_option("-o,--output", arguments->output, "Folder for the labels and the manifest")
      ->required()
      ->type_name("DIR");
  add_label_format_option(command, arguments->format);
  arguments->outputs.add_to(command, OutputArguments::Naming::formats);
  command.add_option("--shard", arguments->shard, "Do part I of N, with I from 0")
      ->type_name("I/N");
  command.add_flag("--overwrite", arguments->overwrite,
                   "Also replace files that were edited, or did not come from the same input");
  arguments->method.add_to(command, true);
  arguments->input.add_to(command);
  arguments->device.add_to(command);
  command.add_flag("--json", arguments->json,
                   "End with counts, the rate and times per stage as JSON");
  command.callback([arguments] { run(*arguments); });
}

}  // namespace felzen::cli
