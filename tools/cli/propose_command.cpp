#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <iostream>

#include "host/base/stopwatch.hpp"
#include "host/io/file_error.hpp"
#include "host/jobs/outputs/writer.hpp"
#include "host/jobs/settings.hpp"
#include "tools/cli/device_arguments.hpp"
#include "tools/cli/file_arguments.hpp"
#include "tools/cli/output_arguments.hpp"

namespace felzen::cli {
namespace {

struct ProposeArguments {
  std::string image;
  std::string boxes;
  std::string masks;
  std::string mode = "fast";
  std::string ranking = "learned";
  SearchOptions search;
  InputArguments input;
  DeviceArguments device;
};

void run(const ProposeArguments& arguments) {
  jobs::Outputs outputs{
      .boxes = arguments.boxes, .box_masks = arguments.masks, .search = arguments.search};
  outputs.search.mode = parse_search_mode(arguments.mode);
  outputs.search.ranking = parse_ranking(arguments.ranking);
  const jobs::Settings settings = arguments.input.settings({{}});
  arguments.device.placement();  // Refuses a misspelt device before the file is read.
  outputs.check(settings.variants);
  const std::filesystem::path input = arguments.image;
  jobs::check_destinations(outputs.files(settings.variants),
                           settings.reading.files_read_with(input));
  const io::Image image = settings.read(input);
  const Stopwatch watch;
  constexpr double kSegmentations[] = {1, 4, 20};
  jobs::OutputWriter writer(arguments.device.placement_for(
      double(image.view.pixels()) * kSegmentations[int(outputs.search.mode)], {}));
  io::StagedFiles staged;
  const std::size_t count = io::naming_file(input, [&] {
    return writer.stage_proposals(outputs, input.filename(), image.to_segment(), staged);
  });
  for (io::AtomicFile& file : staged) file.commit();
  std::cerr << fmt::format("{} boxes in {:.1f} ms\n", count, watch.ms());
}

}  // namespace

void add_propose_command(CLI::App& app) {
  const auto arguments = std::make_shared<ProposeArguments>();
  CLI::App& command = *app.add_subcommand("propose", "Propose boxes around objects");
  command.add_option("IMAGE", arguments->image, "Any file that `segment` reads")->required();
  command
      .add_option("-o,--output", arguments->boxes,
                  "x_min, y_min, x_max and y_max, both ends inside, best first: csv, json")
      ->type_name("FILE")
      ->required();
  command.add_option("--masks", arguments->masks, "Each box's region in COCO's format: json")
      ->type_name("FILE");
  add_search_mode_option(command, "--mode", arguments->mode);
  add_max_boxes_option(command, arguments->search.max_boxes);
  command.add_option("--ranking", arguments->ranking, "By a fitted score, or as in the paper")
      ->check(CLI::IsMember({"learned", "random"}));
  command.add_option("--seed", arguments->search.seed, "Another seed gives another order");
  arguments->input.add_to(command, false);
  arguments->device.add_to(command);
  command.callback([arguments] { run(*arguments); });
}

}  // namespace felzen::cli
