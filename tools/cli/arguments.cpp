#include "tools/cli/arguments.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <CLI/CLI.hpp>
#include <algorithm>

#include <felzen/error.hpp>
#include <felzen/methods.hpp>
#include <felzen/presets.hpp>

#include "host/methods/effects.hpp"

namespace felzen::cli {
namespace {

std::string flag_of(std::string name) {
  std::ranges::replace(name, '_', '-');
  return "--" + name;
}

std::string describe(const ParameterInfo& parameter) {
  return fmt::format("{} (default {})", parameter.help, eval::describe(parameter.default_value));
}

// Methods may share a parameter, which is then one option.
void add_method_parameters(CLI::App& command, std::map<std::string, std::string>& values) {
  struct Use {
    std::string help;
    std::vector<std::string> methods;
  };
  std::map<std::string, std::vector<Use>> uses;
  for (const MethodInfo& method : methods()) {
    for (const ParameterInfo& parameter : method.parameters) {
      std::vector<Use>& known = uses[parameter.name];
      auto use = std::ranges::find(known, describe(parameter), &Use::help);
      if (use == known.end()) use = known.insert(use, {describe(parameter), {}});
      use->methods.push_back(method.name);
    }
  }
  for (const auto& [name, known] : uses) {
    std::vector<std::string> lines;
    for (const Use& use : known)
      lines.push_back(use.methods.size() == methods().size()
                          ? use.help
                          : fmt::format("{}: {}", fmt::join(use.methods, ", "), use.help));
    command
        .add_option_function<std::string>(
            flag_of(name), [&values, key = name](const std::string& text) { values[key] = text; },
            fmt::to_string(fmt::join(lines, "\n")))
        ->type_name("VALUE")
        ->group("Method parameters");
  }
}

}  // namespace

void MethodArguments::add_to(CLI::App& command, bool several_scales) {
  command_ = &command;
  std::vector<std::string> summaries = {"A recipe, which other options override"};
  for (const PresetInfo& info : presets()) summaries.push_back(info.name + ": " + info.summary);
  command.add_option("--preset", preset_, fmt::to_string(fmt::join(summaries, "\n")))
      ->type_name("NAME");
  summaries.clear();
  for (const MethodInfo& method : methods())
    summaries.push_back(method.name + ": " + method.summary);
  command.add_option("--method", options_.method, fmt::to_string(fmt::join(summaries, "\n")));
  command.add_option("--sigma", options_.sigma,
                     "Blur in pixels, 0 to 1000. Higher gives smoother outlines");
  const std::string k_help = "Scale, in 0..255 colour units. Higher gives fewer, larger segments";
  if (several_scales)
    command
        .add_option("-k,--k", scales_,
                    k_help + ".\nA list such as 500,1000 gives an output for each")
        ->delimiter(',')
        ->allow_extra_args(false);
  else
    command.add_option("-k,--k", scales_[0], k_help);
  command.add_option("--min-size", options_.min_size,
                     "Least segment area in pixels. Higher removes more specks");
  command.add_option("--connectivity", options_.connectivity,
                     "Neighbours per pixel: 8, or 4 for no diagonal links");
  command.add_option("--start-label", options_.start_label,
                     "First label: 0, or 1 for tools that take 0 as background");
  add_method_parameters(command, parameters_);
}

std::optional<std::string> MethodArguments::given(const std::string& name) const {
  const CLI::Option* const option = command_->get_option_no_throw(flag_of(name));
  if (!option || option->count() == 0) return std::nullopt;
  return fmt::to_string(fmt::join(option->results(), ","));
}

std::vector<float> MethodArguments::scales() const {
  return given("preset") && !given("k") ? std::vector{preset(preset_).k} : scales_;
}

std::string MethodArguments::method() const {
  return given("preset") && !given("method") ? preset(preset_).method : options_.method;
}

std::vector<std::string> MethodArguments::named(const eval::Setting& swept) const {
  std::vector<std::string> names;
  for (const char* name : {"k", "min_size", "connectivity"})
    if (given(name)) names.emplace_back(name);
  for (const auto& [name, text] : parameters_) names.push_back(name);
  // Without --sweep, it is felzen that tries the method's usual scales.
  if (given("sweep"))
    for (const auto& [name, value] : swept) names.push_back(name);
  return names;
}

Options MethodArguments::options(const eval::Setting& swept) const {
  Options options = options_;
  options.method = method();
  options.k = scales().front();
  for (const auto& [name, text] : parameters_) options.parameters[name] = eval::parse_value(text);
  if (given("preset")) {
    const Options recipe =
        preset(preset_, {options.method, eval::with_setting(options, swept).parameters,
                         given("markers").has_value()});
    options.parameters = recipe.parameters;
    if (!given("sigma")) options.sigma = recipe.sigma;
    if (!given("min_size")) options.min_size = recipe.min_size;
    if (!given("connectivity")) options.connectivity = recipe.connectivity;
  }
  options = eval::with_setting(options, swept);
  check_effects(options, named(swept), Spelling::flags);
  options.validate();
  for (const float k : scales_) {
    Options{.k = k}.validate();
    if (std::ranges::count(scales_, k) > 1)
      throw InvalidInput(fmt::format("--k lists {} twice", k));
  }
  return options;
}

void DeviceArguments::add_to(CLI::App& command) {
  command.add_option("--device", device_,
                     "auto, cpu or cuda[:N]. Labels are the same on all; auto takes the faster");
  command.add_option("--threads", threads_, "CPU threads. 0 takes every core")
      ->check(CLI::Range(0, 4096));
}

Placement DeviceArguments::placement() const { return {Device::parse(device_), threads_}; }

Placement DeviceArguments::placement_for(double pixels, const Options& options) const {
  Placement chosen = placement();
  const Workload workload{pixels, method_info(options.method).relative_cost};
  if (choose_devices(chosen, workload).front() == Device::cpu()) chosen.device = Device::cpu();
  return chosen;
}

void InputArguments::add_to(CLI::App& command) {
  command.add_option("--mask", mask_, "Image whose zero pixels are left out, with the label -1")
      ->type_name("FILE");
  command
      .add_option("--markers", markers_,
                  "Scribbles, green on the object and blue or red on the background,\nwhich then "
                  "get the labels 1 and 0")
      ->type_name("FILE");
  command.add_option("--page", page_, "Page of a multi-page file or animation, from 0");
  command.add_option("--channel-axis", channel_axis_,
                     "The axis of a .npy array that holds its channels: -1 for HxWxC, 0 for CxHxW");
  add_range_to(command);
}

void InputArguments::add_range_to(CLI::App& command) {
  command
      .add_option("--range", range_,
                  "Sample values that count as 0 and 255, or percentiles such as 1%:99%;\n"
                  "auto takes the image's own least and greatest, without stray pixels")
      ->type_name("LO:HI|auto");
}

std::optional<ValueRange> InputArguments::range() const {
  if (range_.empty()) return std::nullopt;
  if (const std::optional<ValueRange> range = ValueRange::parse(range_)) return range;
  throw InvalidInput(
      "--range must be auto, LO:HI with LO below HI, or two percentiles such as "
      "1%:99%, not '" +
      range_ + "'");
}

void add_label_format_option(CLI::App& command, std::string& format) {
  command.add_option("--format", format, "Of label files: 16-bit png, or 32-bit npy or tif")
      ->check(CLI::IsMember({"png", "npy", "tif"}));
}

void add_style_option(CLI::App& command, std::string& style) {
  command.add_option("--style", style, "How segments are drawn")
      ->check(CLI::IsMember({"boundaries", "mean", "random"}));
}

}  // namespace felzen::cli
