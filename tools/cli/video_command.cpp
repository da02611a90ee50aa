#include <CLI/CLI.hpp>
#include <algorithm>
#include <iostream>

#include "host/jobs/video/video.hpp"
#include "tools/cli/device_arguments.hpp"
#include "tools/cli/file_arguments.hpp"
#include "tools/cli/method_arguments.hpp"

namespace felzen::cli {
namespace {

struct VideoArguments {
  jobs::VideoJob job{.label_format = "tif"};
  std::string labels;
  std::string stats;
  std::optional<std::string> mask;
  std::string style = "boundaries";
  bool json = false;
  MethodArguments method;
  InputArguments input;
  DeviceArguments device;
};

void check_options_have_effect(const CLI::App& command, const VideoArguments& arguments) {
  const auto require = [&](const std::string& option, bool effective, const std::string& need) {
    if (!effective && command.count(option) > 0)
      throw InvalidInput(option + " has no effect without " + need);
  };
  const bool labels = !arguments.labels.empty();
  const bool drawn = !arguments.job.outputs.empty() || arguments.job.show;
  const bool ids_show = labels || !arguments.stats.empty() ||
                        (drawn && (arguments.style == "random" || arguments.style == "overlay"));
  const std::string ways_to_show_ids = "--labels DIR, --stats FILE, or --style random or overlay";
  require("--format", labels, "--labels DIR; the extension chooses the format of -o");
  require("--overwrite", labels, "--labels DIR; -o always replaces its file");
  require("--no-audio",
          std::ranges::any_of(arguments.job.outputs, [](auto& name) { return name != "-"; }),
          "-o FILE");
  require("--style", drawn, "-o or --show");
  require("--start-label", ids_show, ways_to_show_ids);
  // The report's times include following the ids.
  require("--no-stable-ids", ids_show || arguments.json, ways_to_show_ids);
}

void run(const CLI::App& command, const VideoArguments& arguments) {
  jobs::VideoJob job = arguments.job;
  if (job.outputs.empty() && arguments.labels.empty() && arguments.stats.empty() && !job.show &&
      !arguments.json)
    throw CLI::RequiredError("An output (-o, --labels, --stats, --show or --json)");
  check_options_have_effect(command, arguments);
  job.label_folder = arguments.labels;
  job.stats = arguments.stats;
  job.mask = arguments.mask;
  job.style = parse_style(arguments.style);
  job.range = arguments.input.range();
  job.options = arguments.method.options();
  job.placement = arguments.device.placement();
  const jobs::VideoReport report = jobs::run_video(job);
  const bool frames_on_stdout = std::ranges::count(job.outputs, "-") > 0;
  if (arguments.json && !report.json.empty())
    (frames_on_stdout ? std::cerr : std::cout) << report.json << '\n';
  if (!report.problem.empty()) throw Error(report.problem);
  if (report.interrupted) throw CLI::RuntimeError(kInterruptedStatus);
}

void add_input_options(CLI::App& command, jobs::VideoJob& job) {
  command
      .add_option(
          "INPUT", job.source.name,
          "A file, a URL, a camera (0 or /dev/video0), numbered images (%04d.png, or their\n"
          "folder), a multi-page TIFF, or - for standard input")
      ->required();
  command
      .add_option("--size", job.source.size,
                  "The input is raw frames of this size; or a camera's size")
      ->type_name("WxH");
  command.add_option("--pixel-format", job.source.pixel_format,
                     "Of raw frames (rgb24) or a camera, by FFmpeg's name, such as bgr24 or nv12");
  command
      .add_option("--fps", job.source.frame_rate,
                  "Frames per second of images (30), raw frames (25) or a camera")
      ->type_name("RATE");
  command.add_option("--start", job.start, "Leave out the frames before this time")
      ->type_name("SECONDS")
      ->default_str("");
  command.add_option("--end", job.end, "Stop at this time")->type_name("SECONDS")->default_str("");
  command
      .add_option("--resize", job.resize,
                  "Segment frames at this size. 640x or x360 keeps the aspect")
      ->type_name("WxH");
  command.add_flag_function(
      "--live,!--no-live", [&job](std::int64_t count) { job.live = count > 0; },
      "Drop stale frames, as for a camera or a stream; or take every frame, as for a file");
  command
      .add_option_function<double>(
          "--timeout", [&job](double seconds) { job.source.timeout = seconds; },
          "Fail after this long without data. 0 waits for ever, the default but for URLs (20)")
      ->check(CLI::Range(0.0, 1e9).description(""))
      ->type_name("SECONDS");
}

}  // namespace

void add_video_command(CLI::App& app) {
  const auto arguments = std::make_shared<VideoArguments>();
  jobs::VideoJob& job = arguments->job;
  CLI::App& command = *app.add_subcommand("video", "Segment a video, a stream or a camera");
  add_input_options(command, job);
  command
      .add_option("--mask", arguments->mask, "Image whose zero pixels are left out of every frame")
      ->type_name("FILE");
  command
      .add_option("-o,--output", job.outputs,
                  "A rendered video, or - for raw RGB frames. May be repeated")
      ->allow_extra_args(false)
      ->default_str("")
      ->type_name("FILE");
  command.add_flag_callback(
      "--no-audio", [&job] { job.audio = false; }, "Do not copy the sound to -o");
  add_style_option(command, arguments->style);
  command.add_option("--labels", arguments->labels, "Folder for a lossless label file per frame")
      ->type_name("DIR");
  add_label_format_option(command, job.label_format);
  command
      .add_option("--stats", arguments->stats,
                  "One table, .csv or .json, with a row per frame and segment")
      ->type_name("FILE");
  command.add_flag("--overwrite", job.overwrite,
                   "Delete the numbered files that the folder of --labels already has");
  command.add_flag("--show", job.show, "Open a window, with sliders for k and sigma. q closes it");
  command.add_flag_callback(
      "--no-stable-ids", [&job] { job.video.stable_ids = false; },
      "Number each frame from the start, as `segment` does");
  command.add_option("--smoothing", job.video.smoothing,
                     "0 to below 1: keeps the last frame's segments where they still fit. Try 0.5");
  command.add_option(
      "--in-flight", job.video.in_flight,
      "Frames segmented at once. More raises the frame rate and the latency; 0 picks");
  arguments->method.add_to(command, false);
  arguments->input.add_range_to(command);
  arguments->device.add_to(command);
  command.add_flag("--json", arguments->json,
                   "End with frames, drops, fps and latency per stage as JSON");
  command.callback([&command, arguments] { run(command, *arguments); });
}

}  // namespace felzen::cli
