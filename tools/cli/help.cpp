#include "tools/cli/help.hpp"

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <sstream>

#include <felzen/methods.hpp>
#include <felzen/presets.hpp>

namespace felzen::cli {
namespace {

// A command's help shows its own, and the program's help the first of each.
constexpr std::string_view kExamples[] = {
    "segment photo.jpg -o labels.npy --preview segments.png",
    "segment photo.jpg --method slic --segments 400 -o superpixels.png",
    "segment photo.jpg --preset objects --merge-to 12 --stats objects.csv",
    "segment photo.jpg --merge-to 10,30,100 --preview cuts.png --contact-sheet",
    "segment photo.jpg --polygons segments.geojson --simplify 1 --coco masks.json",
    "segment scene.vrt --bands 4,3,2 --range 0:3000 --memory 4G -o labels.tif",
    "segment stack.tif --axes zyx --spacing 3,1,1 -o labels.tif",
    "video clip.mp4 -o segmented.mp4 --style overlay --smoothing 0.5",
    "video clip.mp4 --end 20 --resize 640x --labels frames --stats table.csv",
    "batch photos -o results --k 500",
    "batch list.txt -o shards --format tif --stats csv --shard 0/4",
    "propose photo.jpg -o boxes.csv --max-boxes 100",
    "bench --sizes 1920x1080",
    "eval labels --truth groundTruth/val",
    "eval images/val --truth groundTruth/val --method slic --sweep segments=100,400",
    "info",
};

std::string spaced(const std::string& list) {
  return CLI::detail::find_and_replace(list, ",", ", ");
}

/// `text` in a second column, wrapped.
std::string row(const std::string& name, const std::string& text) {
  constexpr std::size_t kIndent = 28;
  constexpr std::size_t kWidth = 100;
  std::string lines;
  std::string line = "  " + name;
  std::istringstream words(text);
  bool first = true;
  for (std::string word; words >> word; first = false) {
    if (first ? line.size() > kIndent - 2 : line.size() + 1 + word.size() > kWidth)
      lines += std::exchange(line, "") + '\n';
    line = fmt::format("{:{}} {}", line, kIndent - 1, word);
  }
  return lines + line + '\n';
}

std::string row(const ParameterInfo& parameter) {
  const std::string flag = spelt(Spelling::flags, parameter.name) +
                           (parameter.least < parameter.greatest ? " N" : " NAME");
  return row(parameter.name == "k" ? "-k, " + flag : flag,
             fmt::format("{}. Takes {} (default {})", parameter.help, parameter.allowed(),
                         to_string(parameter.default_value)));
}

struct Format : CLI::Formatter {
  // CLI11 2.7 would reflow these two, and lose their columns.
  std::string make_description(const CLI::App* /*app*/) const override { return {}; }
  std::string make_footer(const CLI::App* /*app*/) const override { return {}; }
  std::string make_help(const CLI::App* app, std::string name,
                        CLI::AppFormatMode mode) const override {
    const std::string footer = app->get_footer();
    return introduction(app) + Formatter::make_help(app, name, mode) +
           (footer.empty() ? "" : footer + '\n');
  }

  static std::string introduction(const CLI::App* app) {
    std::string text = app->get_description() + "\n\nExamples:\n";
    std::string_view last;
    for (const std::string_view example : kExamples) {
      const std::string_view command = example.substr(0, example.find(' '));
      if (app->get_parent() ? command == app->get_name() : command != last)
        text += fmt::format("  felzen {}\n", example);
      last = command;
    }
    return text + '\n';
  }

  std::string make_group(std::string group, bool positional,
                         std::vector<const CLI::Option*> options) const override {
    return group == kMethodGroup ? "" : Formatter::make_group(group, positional, options);
  }

  // CLI11 gives a type as "FILE", or with its check as "TEXT:{png,npy}" or "INT:INT in [0 - 9]".
  std::string make_option(const CLI::Option* option, bool positional) const override {
    std::string name = spaced(make_option_name(option, positional));
    std::string text = option->get_description();
    if (option->get_expected_min() == 0) return row(name.substr(0, name.find('{')), text);
    const std::string type = option->get_type_name();
    if (type.starts_with("TEXT:{")) {
      name += " NAME";
      text += ". Takes one of " + spaced(type.substr(6, type.size() - 7));
    } else if (!positional) {
      name += ' ' + (type.ends_with(']') ? type.substr(type.find(':') + 1) : type);
    }
    if (!option->get_default_str().empty()) text += " (default " + option->get_default_str() + ')';
    if (option->get_required() && !positional) text += " (required)";
    return row(name, text);
  }

  std::string make_subcommand(const CLI::App* command) const override {
    return row(command->get_name(), command->get_description());
  }
};

}  // namespace

void set_help_format(CLI::App& app) { app.formatter(std::make_shared<Format>()); }

std::string help_on_methods(bool with_lists) {
  std::string text = "Presets, whose settings other options override:\n";
  for (const PresetInfo& preset : presets()) text += row("--preset " + preset.name, preset.summary);
  if (with_lists)
    text +=
        "\nAny number below may be a list, such as 500,1000, which gives a result for each\n"
        "combination. Lists for --k and --min-size pair up, except in eval.\n";
  text += "\nWith every method:\n";
  const MethodInfo& usual = methods().front();
  text += row("--method NAME", "One of the methods below (default " + usual.name + ')');
  for (const ParameterInfo& parameter : common_parameters())
    if (!usual.takes(parameter.name)) text += row(parameter);
  for (const MethodInfo& method : methods()) {
    text += fmt::format("\n--method {}: {}\n", method.name, method.summary);
    for (const std::string& name : method.fh_parameters) text += row(*method.find(name));
    for (const ParameterInfo& parameter : method.parameters) text += row(parameter);
  }
  text +=
      "\nMerging, after any method:\n" + row(*usual.find("merge")) + row(*usual.find("merge_to"));
  for (const MergingInfo& way : ways_of_merging()) {
    text += fmt::format("\n--merge {}: {}\n", name_of(way.defaults), way.summary);
    for (const ParameterInfo& parameter : way.parameters) text += row(parameter);
  }
  text.pop_back();
  return text;
}

}  // namespace felzen::cli
