#include <CLI/CLI.hpp>
#include <algorithm>
#include <iostream>

#include "host/jobs/video/video.hpp"
#include "tools/cli/arguments.hpp"

namespace felzen::cli {
namespace {

struct VideoArguments {
  jobs::VideoJob job{.source = {.pixel_format = "rgb24"}, .label_format = "tif"};
  std::string labels;
  std::string style = "boundaries";
  bool json = false;
  MethodArguments method;
  InputArguments input;
  DeviceArguments device;
};

void run(const VideoArguments& arguments) {
  jobs::VideoJob job = arguments.job;
  if (job.outputs.empty() && arguments.labels.empty() && !job.show && !arguments.json)
    throw CLI::RequiredError("An output (-o, --labels, --show or --json)");
  job.label_folder = arguments.labels;
  job.style = parse_style(arguments.style);
  job.range = arguments.input.range();
  job.options = arguments.method.options();
  job.placement = arguments.device.placement();
  const jobs::VideoReport report = jobs::run_video(job);
  const bool frames_on_stdout = std::ranges::count(job.outputs, "-") > 0;
  if (arguments.json) (frames_on_stdout ? std::cerr : std::cout) << report.json << '\n';
  if (!report.problem.empty()) throw Error(report.problem);
  if (report.interrupted) throw CLI::RuntimeError(kInterruptedStatus);
}

void add_input_options(CLI::App& command, jobs::VideoJob& job) {
  command
      .add_option(
          "INPUT", job.source.name,
          "A file, a URL, a camera (0 or /dev/video0), numbered images (%04d.png, or their\n"
          "folder), or - for standard input")
      ->required();
  command
      .add_option("--size", job.source.size,
                  "The input is raw frames of this size; or a camera's size")
      ->type_name("WxH");
  command.add_option("--pixel-format", job.source.pixel_format,
                     "Of raw frames, by FFmpeg's name, such as bgr24 or nv12");
  command
      .add_option("--fps", job.source.frame_rate,
                  "Frames per second of images (30), raw frames (25) or a camera")
      ->type_name("RATE");
  command.add_flag("--live", job.live, "Drop stale frames, as for a camera or a stream");
}

}  // namespace

void add_video_command(CLI::App& app) {
  const auto arguments = std::make_shared<VideoArguments>();
  jobs::VideoJob& job = arguments->job;
  CLI::App& command = *app.add_subcommand("video", "Segment a video, a stream or a camera");
  add_input_options(command, job);
  command
      .add_option("-o,--output", job.outputs,
                  "A rendered video, or - for raw RGB frames. May be repeated")
      ->allow_extra_args(false)
      ->default_str("")
      ->type_name("FILE");
  add_style_option(command, arguments->style);
  command.add_option("--labels", arguments->labels, "Folder for a lossless label file per frame")
      ->type_name("DIR");
  add_label_format_option(command, job.label_format);
  command.add_flag("--show", job.show, "Open a window, with sliders for k and sigma. q closes it");
  command.add_flag_callback(
      "--no-stable-ids", [&job] { job.video.stable_ids = false; },
      "Number each frame from the start, as `segment` does");
  command.add_option(
      "--smoothing", job.video.smoothing,
      "0 to below 1: holds pixels until they change by this x 32 levels. Higher flickers less");
  command.add_option(
      "--in-flight", job.video.in_flight,
      "Frames segmented at once. More raises the frame rate and the latency; 0 picks");
  arguments->method.add_to(command, false);
  arguments->input.add_range_to(command);
  arguments->device.add_to(command);
  command.add_flag("--json", arguments->json,
                   "End with frames, drops, fps and latency per stage as JSON");
  command.callback([arguments] { run(*arguments); });
}

}  // namespace felzen::cli
