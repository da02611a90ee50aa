#include <CLI/CLI.hpp>
#include <algorithm>
#include <iostream>

#include <felzen/methods.hpp>

#include "host/eval/boxes.hpp"
#include "host/eval/plot.hpp"
#include "host/eval/report.hpp"
#include "host/io/atomic_file.hpp"
#include "host/io/bytes.hpp"
#include "host/io/file_error.hpp"
#include "tools/cli/device_arguments.hpp"
#include "tools/cli/file_arguments.hpp"
#include "tools/cli/method_arguments.hpp"
#include "tools/cli/output_arguments.hpp"

namespace felzen::cli {
namespace {

struct EvalArguments {
  std::string results;
  std::string truth;
  std::string images;
  std::string plot;
  std::vector<std::string> sweeps;
  std::optional<int> first;
  bool boxes = false;
  std::string search_mode;
  bool no_matching = false;
  bool json = false;
  MethodArguments method;
  InputArguments input;
  DeviceArguments device;
  std::vector<const CLI::Option*> method_options;
  const CLI::App* command = nullptr;
};

std::vector<eval::Setting> settings_for(const EvalArguments& arguments) {
  const MethodInfo& method = arguments.method.method();
  const std::string& scale = method.scale;
  std::vector<eval::Axis> axes;
  for (const std::string& text : arguments.sweeps) {
    axes.push_back(eval::parse_axis(text, method));
    if (arguments.method.given(axes.back().name))
      throw InvalidInput(axes.back().name + " is both set and swept");
    if (axes.back().name == "start_label")
      throw InvalidInput("start_label has no effect on scores");
  }
  std::vector<std::string> listed = arguments.method.listed();
  if (axes.empty() && listed.empty()) listed.push_back(scale);
  for (const std::string& name : listed) {
    const std::optional<std::string> values = arguments.method.given(name);
    axes.push_back(eval::parse_axis(values ? name + '=' + *values : name, method));
  }
  return eval::combinations(axes);
}

void check_options_for_stored_results(const EvalArguments& arguments) {
  const auto given = [&](const std::string& name) {
    const CLI::Option* const option = arguments.command->get_option_no_throw(name);
    return option && option->count() > 0;
  };
  for (const std::string name : {"--mask", "--markers", "--range", "--device"})
    if (given(name))
      throw InvalidInput(name +
                         " has no effect on stored results; it would need a method (--method)");
  for (const std::string name : {"--page", "--channel-axis", "--level", "--bands"})
    if (given(name) && arguments.images.empty())
      throw InvalidInput(name + " has no effect on stored results; it is for --images or --method");
}

eval::Benchmark benchmark_of(const EvalArguments& arguments) {
  eval::Benchmark benchmark{.truth = arguments.truth,
                            .images = arguments.images,
                            .reading = arguments.input.read_options(),
                            .range = arguments.input.range(),
                            .matching = !arguments.no_matching,
                            .placement = arguments.device.placement()};
  if (arguments.first) benchmark.first = *arguments.first;
  return benchmark;
}

eval::BoxEvaluation evaluate_boxes(const EvalArguments& arguments) {
  std::vector<const CLI::Option*> unused = arguments.method_options;
  for (const char* name : {"--plot", "--images", "--no-matching", "--markers"})
    unused.push_back(arguments.command->get_option(name));
  for (const CLI::Option* option : unused)
    if (option->count()) throw InvalidInput(option->get_name() + " has no effect on boxes");
  if (arguments.search_mode.empty()) {
    check_options_for_stored_results(arguments);
    return eval::evaluate_boxes(benchmark_of(arguments), arguments.results, {});
  }
  return eval::evaluate_boxes(benchmark_of(arguments), arguments.results,
                              SearchOptions{parse_search_mode(arguments.search_mode)});
}

eval::Evaluation evaluate(const EvalArguments& arguments) {
  if (arguments.method.given("start_label"))
    throw InvalidInput("--start-label has no effect on scores; leave it out");
  eval::Benchmark benchmark = benchmark_of(arguments);
  if (std::ranges::none_of(arguments.method_options, &CLI::Option::count)) {
    check_options_for_stored_results(arguments);
    return eval::evaluate_results(benchmark, arguments.results);
  }
  if (!arguments.images.empty())
    throw InvalidInput("--images is for stored results; with a method, RESULTS holds the images");
  benchmark.images = arguments.results;
  return eval::evaluate_method(benchmark, settings_for(arguments), [&](const eval::Setting& swept) {
    const MethodInfo& method = arguments.method.method();
    if (!arguments.sweeps.empty() || !arguments.method.listed().empty() ||
        arguments.method.given(method.scale))
      return arguments.method.options(swept);
    // The user did not ask for the usual scales, so it is no error if they have no effect.
    Options options = arguments.method.options();
    method.find(method.scale)->store(options, swept[0].second);
    return options;
  });
}

void run(const EvalArguments& arguments) {
  if (arguments.boxes || !arguments.search_mode.empty()) {
    const eval::BoxEvaluation scores = evaluate_boxes(arguments);
    std::cout << (arguments.json ? scores.to_json() : scores.to_table()) << '\n';
    return;
  }
  if (const std::string& plot = arguments.plot; !plot.empty()) {
    if (io::lower_case_extension(plot) != ".svg") throw io::FileError(plot, "a plot must be .svg");
    if (!std::filesystem::is_directory(std::filesystem::absolute(plot).parent_path()))
      throw io::FileError(plot, "its folder does not exist");
  }
  const eval::Evaluation evaluation = evaluate(arguments);
  for (const std::string& warning : evaluation.warnings)
    std::cerr << "felzen: warning: " << warning << '\n';
  std::cout << (arguments.json ? eval::to_json(evaluation) : eval::to_table(evaluation)) << '\n';
  if (!arguments.plot.empty())
    io::write_file(arguments.plot, eval::precision_recall_svg(evaluation.summary));
}

}  // namespace

void add_eval_command(CLI::App& app) {
  const auto arguments = std::make_shared<EvalArguments>();
  CLI::App& command = *app.add_subcommand("eval", "Score segmentations against people's");
  command
      .add_option("RESULTS", arguments->results,
                  "Folder of label or BSDS .mat files; with --method, of images to segment")
      ->required();
  command.add_option("--truth", arguments->truth, "Folder of BSDS .mat files or label images")
      ->type_name("DIR")
      ->required();
  command.add_option("--images", arguments->images, "Images of stored results, for the E index")
      ->type_name("DIR");
  command
      .add_option("--first", arguments->first,
                  "Score only this many images: the first, by name as text")
      ->check(CLI::Range(1, std::numeric_limits<int>::max()).description(""));
  CLI::Option* const no_matching = command.add_flag("--no-matching", arguments->no_matching,
                                                    "Leave out boundary F, the slowest score");
  command.add_flag("--boxes", arguments->boxes, "RESULTS holds object proposals, as CSV files");
  add_search_mode_option(command, "--search-mode", arguments->search_mode);
  command.add_flag("--json", arguments->json, "Print the scores as JSON");
  command.add_option("--plot", arguments->plot, "Boundary precision against recall: .svg")
      ->type_name("FILE")
      ->excludes(no_matching);
  command
      .add_flag_callback(
          "--list-methods",
          [] {
            for (const MethodInfo& method : methods()) std::cout << method.name << '\n';
            throw CLI::Success();
          },
          "Print the methods' names, and exit")
      ->trigger_on_parse();
  const auto other_options = std::ssize(command.get_options());
  command
      .add_option("--sweep", arguments->sweeps,
                  "Values to try for an option, instead of the method's usual scales.\n"
                  "Repeat it for every combination")
      ->type_name("NAME=V1,V2")
      ->default_str("")
      ->allow_extra_args(false);
  arguments->method.add_to(command, true);
  const std::vector<CLI::Option*> options = command.get_options();
  arguments->method_options.assign(options.begin() + other_options, options.end());
  arguments->input.add_to(command);
  arguments->device.add_to(command);
  arguments->command = &command;
  command.callback([arguments] { run(*arguments); });
}

}  // namespace felzen::cli
