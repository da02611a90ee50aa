#include "tools/cli/output_arguments.hpp"

#include <CLI/CLI.hpp>

#include "host/base/text.hpp"
#include "tools/cli/file_arguments.hpp"

namespace felzen::cli {
namespace {

struct Kind {
  std::string name;
  std::filesystem::path jobs::Outputs::* member;
  std::string help;
  std::vector<std::string> formats;
};

const Kind kKinds[] = {
    {"preview", &jobs::Outputs::preview, "A picture of the segments", {"png", "jpg"}},
    {"stats", &jobs::Outputs::stats, "Each segment's size, place and values", {"csv", "json"}},
    {"adjacency",
     &jobs::Outputs::adjacency,
     "Touching segments, with their borders' length and contrast",
     {"csv", "json"}},
    {"polygons",
     &jobs::Outputs::polygons,
     "Each segment's outline and statistics, in map coordinates if the image has any",
     {"geojson", "gpkg", "fgb", "shp"}},
    {"coco", &jobs::Outputs::coco, "Each segment's mask in COCO's run-length encoding", {"json"}},
    {"tree", &jobs::Outputs::tree, "The merge tree, which holds every scale", {"npz"}},
    {"boxes", &jobs::Outputs::boxes, "Object proposals, as `propose` makes them", {"csv", "json"}},
};

}  // namespace

void add_search_mode_option(CLI::App& command, const std::string& flag, std::string& mode) {
  command.add_option(flag, mode, "Selective search with 1, 8 or 80 hierarchies")
      ->check(CLI::IsMember({"single", "fast", "quality"}));
}

void add_max_boxes_option(CLI::App& command, int& most) {
  command.add_option("--max-boxes", most, "Keep only this many of the best boxes. 0 keeps all")
      ->check(CLI::Range(0, std::numeric_limits<int>::max()).description(""));
}

void OutputArguments::add_to(CLI::App& command, Naming naming) {
  command_ = &command;
  naming_ = naming;
  for (const Kind& kind : kKinds) {
    const std::string flag = "--" + kind.name;
    std::string& value = given_[kind.name];
    if (naming == Naming::files)
      command.add_option(flag, value, kind.help + ": " + joined(kind.formats))->type_name("FILE");
    else if (kind.formats.size() > 1)
      command.add_option(flag, value, kind.help)->check(CLI::IsMember(kind.formats));
    else
      command.add_flag_callback(flag, [&] { value = kind.formats[0]; }, kind.help);
  }
  add_style_option(command, style_);
  command.add_flag("--contact-sheet", settings_.contact_sheet,
                   "Put the previews of all results side by side in one picture");
  command
      .add_option("--simplify", settings_.simplify, "How far polygons may stray from the pixels")
      ->type_name("PIXELS");
  add_search_mode_option(command, "--search-mode", search_mode_);
  add_max_boxes_option(command, settings_.search.max_boxes);
}

jobs::Outputs OutputArguments::outputs(const std::string& labels, bool stretch, bool shown) const {
  jobs::Outputs outputs = settings_;
  outputs.labels = labels;
  outputs.stretch = stretch;
  outputs.stretch_each_band = command_->count("--bands") > 0;
  outputs.style = parse_style(style_);
  outputs.search.mode = parse_search_mode(search_mode_);
  for (const Kind& kind : kKinds)
    if (const std::string& value = given_.at(kind.name); !value.empty())
      outputs.*kind.member = naming_ == Naming::files ? value : '.' + kind.name + '.' + value;
  const auto require = [&](const std::string& option, const std::string& output) {
    if (command_->count(option) && given_.at(output).empty())
      throw InvalidInput(option + " has no effect without --" + output +
                         (naming_ == Naming::files ? " FILE" : ""));
  };
  if (!shown) require("--style", "preview");
  require("--contact-sheet", "preview");
  require("--simplify", "polygons");
  require("--search-mode", "boxes");
  require("--max-boxes", "boxes");
  if (!std::isfinite(outputs.simplify) || outputs.simplify < 0)
    throw InvalidInput("--simplify must be a number of pixels from 0 up");
  return outputs;
}

}  // namespace felzen::cli
