#include "tools/cli/file_arguments.hpp"

#include <CLI/CLI.hpp>

#include <felzen/error.hpp>

namespace felzen::cli {
namespace {

ValueRange parse_range(const std::string& text) {
  if (const std::optional<ValueRange> range = ValueRange::parse(text)) return *range;
  throw InvalidInput(
      "--range must be auto, LO:HI with LO below HI, or two percentiles such as 1%:99%, not '" +
      text + "'");
}

}  // namespace

void InputArguments::add_to(CLI::App& command, bool with_markers) {
  command.add_option("--mask", mask_, "Image whose zero pixels are left out, with the label -1")
      ->type_name("FILE");
  if (with_markers)
    command
        .add_option("--markers", markers_,
                    "Scribbles, green on the object and blue or red on the background,\nwhich then "
                    "get the labels 1 and 0")
        ->type_name("FILE");
  command.add_option("--page", page_, "Page of a multi-page file or animation, from 0");
  command.add_option("--channel-axis", channel_axis_,
                     "The axis of a .npy array that holds its channels: -1 for HxWxC, 0 for CxHxW");
  command.add_option("--level", level_,
                     "Level of a slide or another pyramid, where 0 is the largest");
  command
      .add_option("--bands", bands_,
                  "Take only these bands, counted from 1. An alpha band among them is data")
      ->type_name("B1,B2")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->default_str("");
  add_range_to(command);
  command.add_flag("--per-band", per_band_,
                   "Find --range for each band alone. --range may also list one for each band");
}

void InputArguments::add_range_to(CLI::App& command) {
  command
      .add_option("--range", range_,
                  "Sample values that count as 0 and 255, or percentiles such as 1%:99%;\n"
                  "auto takes the image's own least and greatest, without stray pixels")
      ->type_name("LO:HI|auto");
}

std::optional<ValueRange> InputArguments::range() const {
  if (per_band_ || range_.contains(','))
    throw InvalidInput("a range for each band is for segment, batch and propose");
  return range_.empty() ? std::nullopt : std::optional(parse_range(range_));
}

jobs::Settings InputArguments::settings(std::vector<Variant> variants) const {
  jobs::Settings settings{std::move(variants), read_options(), {}};
  if (!per_band_ && !range_.contains(',')) {
    settings.range = range();
    return settings;
  }
  for (const std::string& text : CLI::detail::split(range_.empty() ? "auto" : range_, ','))
    settings.band_ranges.push_back(parse_range(text));
  return settings;
}

void add_label_format_option(CLI::App& command, std::string& format) {
  command
      .add_option("--format", format, "The label files' format: png has 16 bits, and the others 32")
      ->check(CLI::IsMember({"png", "npy", "tif"}));
}

void add_style_option(CLI::App& command, std::string& style) {
  command.add_option("--style", style, "How segments are drawn")
      ->check(CLI::IsMember({"boundaries", "mean", "random", "overlay"}));
}

}  // namespace felzen::cli
