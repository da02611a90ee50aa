#include "host/jobs/video/video.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <condition_variable>
#include <mutex>

#include <felzen/memory.hpp>
#include "host/base/recycler.hpp"
#include "host/io/file_error.hpp"
#include "host/jobs/outputs/outputs.hpp"
#include "host/jobs/pipeline/interrupt.hpp"
#include "host/jobs/pipeline/latencies.hpp"
#include "host/jobs/pipeline/pipeline.hpp"
#include "host/jobs/pipeline/status_line.hpp"
#include "host/jobs/settings.hpp"
#include "host/jobs/video/frame_files.hpp"
#include "host/jobs/video/framing.hpp"
#include "host/jobs/video/sources.hpp"
#include "host/jobs/video/viewer.hpp"
#include "host/media/input_name.hpp"

namespace felzen::jobs {
namespace {

void check_outputs(const VideoJob& job) {
  const std::filesystem::path input = job.source.name;
  std::vector<std::filesystem::path> outputs(job.outputs.begin(), job.outputs.end());
  if (const auto url = std::ranges::find_if(job.outputs, media::is_url); url != job.outputs.end())
    throw InvalidInput(media::shown_name(*url) +
                       ": -o takes a file; to send a stream, pipe `-o -` to ffmpeg");
  if (!job.label_folder.empty() && is_label_name(input.filename()))
    outputs.push_back(job.label_folder / input.filename());
  if (!job.stats.empty()) outputs.push_back(job.stats);
  std::vector<std::filesystem::path> inputs(input != "-", input);
  if (job.mask) inputs.push_back(*job.mask);
  if (job.mask && !job.label_folder.empty() && is_label_name(job.mask->filename()))
    outputs.push_back(job.label_folder / job.mask->filename());
  check_replacements(outputs, inputs);
  const auto folder = sequence_folder(job.source.name);
  if (folder && !job.label_folder.empty() && same_file(*folder, job.label_folder))
    throw io::FileError(job.label_folder, "labels need another folder than the frames");
}

VideoOptions video_options(const VideoJob& job, bool live) {
  VideoOptions video = job.video;
  if (job.show || !job.outputs.empty()) video.style = job.style;
  video.stretch = !job.range;
  // Frames that wait their turn are lag. With two, a device still has work while one is written.
  if (live && video.in_flight == 0) video.in_flight = 2;
  return video;
}

bool can_be_read_again(const std::string& input) {
  std::error_code ignored;
  return std::filesystem::is_regular_file(input, ignored) || sequence_folder(input);
}

/// One frame on its way.
struct Item {
  Origin origin;
  Stopwatch age;
  io::Image image;
  bool submitted = false;
  std::optional<Frame> frame;
  std::vector<std::function<void()>> writes;
};

class Video {
 public:
  Video(const VideoJob& job, const Framing& framing, std::unique_ptr<media::Source> source,
        std::atomic<bool>& stop)
      : job_(job),
        framing_(framing),
        stop_(stop),
        source_(std::move(source)),
        live_(job.live.value_or(source_->live())),
        segmenter_(job.options, video_options(job, live_), job.placement) {
    const bool prompt = !can_be_read_again(job.source.name);
    for (const std::string& output : job.outputs)
      sinks_.push_back(output == "-" ? raw_frame_sink()
                                     : video_file_sink(output, source_->timing(),
                                                       job.audio ? source_->listen(0) : nullptr,
                                                       prompt, status_));
    if (!job.stats.empty()) sinks_.push_back(stats_sink(job.stats, source_->timing()));
    if (!job.label_folder.empty())
      sinks_.push_back(label_sink(job.label_folder, job.label_format, job.overwrite));
    if (job.show) {
      const bool paced = sinks_.empty() && !live_;
      viewer_ = std::make_shared<Viewer>(job.options,
                                         paced ? std::optional(source_->timing()) : std::nullopt);
      sinks_.push_back(viewer_);
    }
    if (live_) source_ = keep_newest(std::move(source_), stop_, drops_);
  }

  VideoReport run() {
    const int cores = job_.placement.cpu_threads();
    constexpr int kWaitingStages = 3;  // Read, submit and collect mostly sleep.
    const int most_items = segmenter_.capacity() + (live_ ? 0 : std::clamp(cores, 2, 8));
    watch_.lap();
    Pipeline<Item>([&] { return read(); })
        .in_parallel([&](Item& item) { guarded(item, [&] { convert(item); }); })
        .in_order([&](Item& item) { guarded(item, [&] { submit(item); }); })
        .in_order([&](Item& item) { collect(item); })
        .in_parallel([&](Item& item) { guarded(item, [&] { prepare_writes(item); }); })
        .in_order([&](Item& item) { guarded(item, [&] { write(item); }); })
        .run(cores + kWaitingStages, most_items, std::chrono::milliseconds(viewer_ ? 5 : 100),
             [&] { tick(); });
    return finish();
  }

 private:
  // A failure ends the video at that frame. The frames before it are still written, so that a
  // long recording is not lost to its last frame.
  template <class Step>
  void guarded(const Item& item, const Step& step) {
    if (item.origin.index >= failed_from_) return;
    try {
      step();
    } catch (const std::exception& error) {
      fail(item, error.what());
    }
  }

  void fail(const Item& item, const std::string& cause) {
    const std::scoped_lock lock(mutex_);
    stop_ = true;
    if (item.origin.index >= failed_from_) return;
    failed_from_ = item.origin.index;
    problem_ = fmt::format("frame {}: {}", item.origin.index, cause);
  }

  std::shared_ptr<Item> read() {
    const Stopwatch watch;
    std::optional<media::SourceFrame> origin = stop_ ? std::nullopt : source_->next();
    if (!origin) return nullptr;
    if (!live_) latencies_.add("decode", watch.ms());
    auto item = std::make_shared<Item>();
    item->origin = {std::move(*origin)};
    return item;
  }

  void convert(Item& item) {
    const Stopwatch watch;
    item.image = std::exchange(item.origin.pixels, {})([&](std::size_t bytes) {
      const auto buffer =
          pixel_buffers_.borrow(segmenter_.device() == Device::cpu() ? Space::host : Space::pinned);
      return std::shared_ptr<std::uint8_t[]>(buffer, buffer->reserve(bytes));
    });
    item.image = framing_.apply(std::move(item.image));
    if (job_.range) item.image.view.range = *job_.range;
    item.origin.image = item.image.view;
    latencies_.add("convert", watch.ms());
  }

  void submit(Item& item) {
    std::unique_lock lock(mutex_);
    room_.wait(lock, [&] { return segmenter_.in_flight() < segmenter_.capacity(); });
    lock.unlock();
    const auto image = std::make_shared<io::Image>(item.image);
    segmenter_.submit(image->view, {}, image);
    item.submitted = true;
  }

  // Even after a failure, as `submit` may be waiting for the room.
  void collect(Item& item) {
    if (!item.submitted) return;
    try {
      const Frame& frame = item.frame.emplace(segmenter_.collect());
      if (item.origin.index < failed_from_ && !std::exchange(begun_, true))
        for (const std::shared_ptr<Sink>& sink : sinks_) sink->begin(frame, item.origin);
      for (const StageTime& time : frame.times) latencies_.add(time.name, time.ms);
      if (!frame.warning.empty() && !std::exchange(warned_, true))
        status_.say("felzen: warning: " + frame.warning);
    } catch (const std::exception& error) {
      fail(item, error.what());
    }
    const std::scoped_lock lock(mutex_);
    room_.notify_one();
  }

  void prepare_writes(Item& item) {
    if (sinks_.empty() || !item.frame) return;
    const Stopwatch watch;
    for (const std::shared_ptr<Sink>& sink : sinks_)
      item.writes.push_back(sink->take(*item.frame, item.origin));
    latencies_.add("prepare output", watch.ms());
  }

  void write(const Item& item) {
    const Stopwatch watch;
    for (const std::function<void()>& step : item.writes)
      if (step) step();
    if (!sinks_.empty()) latencies_.add("write", watch.ms());
    latencies_.add("total", item.age.ms());
    ++frames_;
  }

  void tick() {
    if (viewer_ && !closed_ && !viewer_->refresh(segmenter_)) stop_ = closed_ = true;
    status_.update(progress());
  }

  double fps() const { return double(frames_) / (watch_.ms() / 1000); }

  std::string progress() const {
    return fmt::format("{} frames, {:.1f} fps, latency {:.1f} ms{}", frames_.load(), fps(),
                       latencies_.quantile("total", 0.5),
                       live_ ? fmt::format(", {} dropped", drops_.load()) : "");
  }

  VideoReport finish() {
    // Ctrl-C is the usual end of a live source.
    const bool interrupted = was_signalled() && !live_ && !source_->live() && problem_.empty();
    if (problem_.empty()) problem_ = problem_of_source();
    if (frames_ > 0) finish_sinks();
    status_.say(progress());
    const Options& options = viewer_ ? viewer_->options() : job_.options;
    const Json json = {{"frames", frames_.load()},   {"drops", drops_.load()},
                       {"fps", rounded_ms(fps())},   {"device", segmenter_.device().name()},
                       {"k", as_written(options.k)}, {"sigma", as_written(options.sigma)},
                       {"ms", latencies_.to_json()}};
    return {problem_, interrupted, to_line(json)};
  }

  std::string problem_of_source() {
    // Its reader may still be running.
    if (live_ && stop_) return {};
    const std::string name = media::shown_name(job_.source.name);
    if (const std::string failure = source_->failure(); !failure.empty())
      return fmt::format("{}: reading broke off after {} frames: {}", name, frames_.load(),
                         failure);
    const std::string damage = source_->damage();
    if (!damage.empty() && !source_->live())
      return fmt::format("{}: truncated or corrupt ({}); the {} frames that decode were processed",
                         name, damage, frames_.load());
    // A broadcast is usually joined in mid-picture.
    if (!damage.empty()) status_.say("felzen: warning: " + name + ": " + damage);
    if (frames_ > 0 || stop_) return {};
    const bool whole = job_.start == 0 && job_.end == HUGE_VAL;
    return name + (whole ? ": holds no frames" : ": holds no frames between --start and --end");
  }

  void finish_sinks() {
    for (const std::shared_ptr<Sink>& sink : sinks_) {
      try {
        sink->finish();
      } catch (const Error& error) {
        if (problem_.empty())
          problem_ = error.what();
        else
          status_.say(std::string("felzen: ") + error.what());
      }
    }
  }

  const VideoJob& job_;
  const Framing& framing_;
  std::atomic<bool>& stop_;
  StatusLine status_;
  std::atomic<long> drops_ = 0;
  std::unique_ptr<media::Source> source_;
  const bool live_;
  VideoSegmenter segmenter_;
  std::vector<std::shared_ptr<Sink>> sinks_;
  std::shared_ptr<Viewer> viewer_;
  Recycler<Buffer<std::uint8_t>> pixel_buffers_;

  std::mutex mutex_;
  std::condition_variable room_;
  std::atomic<std::int64_t> failed_from_ = std::numeric_limits<std::int64_t>::max();
  std::string problem_;
  bool begun_ = false;
  bool warned_ = false;
  bool closed_ = false;

  std::atomic<long> frames_ = 0;
  Latencies latencies_;
  Stopwatch watch_;
};

}  // namespace

VideoReport run_video(const VideoJob& job) {
  if (!(job.start >= 0) || !(job.start < job.end))
    throw InvalidInput("--start must be from 0, and before --end");
  check_outputs(job);
  const Framing framing(job.resize, job.mask);
  std::atomic<bool>& stop = interrupt_flag();
  std::unique_ptr<media::Source> source;
  try {
    source = open_source(job.source, stop);
  } catch (const Error&) {
    if (!stop) throw;
    return {.interrupted = true};
  }
  return Video(job, framing, excerpt(std::move(source), job.start, job.end), stop).run();
}

}  // namespace felzen::jobs
