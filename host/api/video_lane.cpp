#include "host/api/video_lane.hpp"

#include <algorithm>
#include <utility>

#include "host/api/segment_rules.hpp"
#include "host/api/value_range.hpp"

namespace felzen {

// A GPU only queues the work, so its steps are timed together.
template <class Work>
void VideoLane::step(const char* name, const Work& work) {
  const Stopwatch watch;
  const Executor::Call call(executor, executor.own_stream());
  const Executor::Stage stage(executor, name);
  work();
  if (!executor.on_gpu()) output->times.push_back({name, watch.ms()});
}

void VideoLane::segment(OnStall on_stall) {
  if (on_stall == OnStall::give_up) since_start_ = {};
  const ImageView& image = input.view;
  LabelView own;
  {
    const Executor::Call call(executor, executor.own_stream());
    own = frame.labels = {output->labels.reserve(image.pixels()), image.width, image.height,
                          image.memory};
    if (follows()) own.data = own_labels_.reserve(image.pixels());
    if (video_.style) frame.picture = {output->picture.reserve(3 * image.pixels()), image.memory};
  }
  if (follows()) pipeline.options.start_label = 0;
  pipeline.enqueue({&image, 1}, {&own, 1}, {}, executor.own_stream(), on_stall);
  if (!executor.on_gpu()) output->times.push_back({"segment", since_start_.ms()});
  sighting_.result = sighting_.own = {{own.data, own.width, own.height}, pipeline.job().counts};
  if (follows()) step("look", [&] { look(); });
}

// The part of following that needs no other frame, and so runs on all lanes at once.
void VideoLane::look() {
  const ImageJob& job = pipeline.job();
  sighting_.pyramid.build(executor, job.sources[0], job.calibrated);
  if (video_.smoothing == 0) return;
  sighting_.colours = reader_.preview({job.sources[0], job.calibrated}, {});
  sighting_.rules = rules_of(pipeline.options);
}

void VideoLane::render() {
  const ImageJob& job = pipeline.job();
  const Source* calibrated = job.calibrated;
  if (video_.stretch && input.view.type != SampleType::u8) {
    ImageView shown = input.view;
    shown.range = kPreviewRange;
    std::vector<Source> sources{job.sources[0]};
    calibrated = picture_survey_.images(with_presumed_ranges(sources, {&shown, 1}));
  }
  // Means are summed by segment, and the other styles follow the ids.
  const Style style = video_.style.value_or(Style::mean);
  painter_.paint(job.sources[0], calibrated,
                 style == Style::mean ? sighting_.result.map.labels : frame.labels.data, style,
                 frame.picture.data, label_room_);
}

void VideoLane::complete(Follower& follower) {
  for (bool is_new = true;;) {
    if (follows()) step("track", [&] { follower.enqueue(executor, sighting_, frame.labels.data); });
    if (executor.on_gpu()) enqueue_outputs();
    executor.wait();
    if (pipeline.gave_up()) {
      segment(OnStall::hand_over);
      continue;
    }
    if (std::exchange(is_new, false)) static_cast<Result&>(frame) = pipeline.results().front();
    const std::optional<int> segments = follows() ? follower.commit(sighting_) : frame.segments;
    if (!segments) continue;
    frame.segments = *segments;
    break;
  }
  const bool lacks_means = video_.style == Style::mean && u32(frame.segments) >= label_room_;
  label_room_ =
      executor.on_gpu() ? std::max(label_room_, 2 * u32(frame.segments)) : frame.segments + 1;
  if (!executor.on_gpu() || !lacks_means) return;
  enqueue_outputs();
  executor.wait();
}

void VideoLane::enqueue_outputs() {
  if (video_.style) step("render", [&] { render(); });
  if (executor.memory() == video_.output) return;
  step("download", [&] {
    const std::size_t pixels = frame.labels.pixels();
    executor.copy(output->host_labels.reserve(pixels), frame.labels.data, pixels);
    if (video_.style)
      executor.copy(output->host_picture.reserve(3 * pixels), frame.picture.data, 3 * pixels);
  });
}

void VideoLane::finish() {
  if (executor.on_gpu())
    output->times.push_back({"segment", since_start_.ms()});
  else
    enqueue_outputs();
  if (executor.memory() == video_.output) return;
  frame.labels.data = output->host_labels.data();
  if (video_.style) frame.picture.data = output->host_picture.data();
  frame.labels.memory = frame.picture.memory = Memory::host;
}

}  // namespace felzen
