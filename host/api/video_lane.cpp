#include "host/api/video_lane.hpp"

#include <algorithm>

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
  {
    const Executor::Call call(executor, executor.own_stream());
    frame.labels = {output->labels.reserve(image.pixels()), image.width, image.height,
                    image.memory};
    if (video_.style) frame.picture = {output->picture.reserve(3 * image.pixels()), image.memory};
  }
  pipeline.enqueue({&image, 1}, {&frame.labels, 1}, {}, executor.own_stream(), on_stall);
  if (!executor.on_gpu()) output->times.push_back({"segment", since_start_.ms()});
  // Only random colours follow the ids. Means are summed by dense labels.
  if (video_.style && video_.style != Style::random) render();
}

void VideoLane::render() {
  step("render", [&] {
    const ImageJob& job = pipeline.job();
    if (!executor.on_gpu()) label_room_ = job.counts[0] + 1;
    painter_.paint(job.sources[0], job.calibrated, frame.labels.data,
                   video_.style.value_or(Style::random), frame.picture.data, label_room_);
  });
}

void VideoLane::complete(Tracker* tracker) {
  for (bool is_new = true;;) {
    const LabelView& labels = frame.labels;
    const LabelTarget target{labels.data, pipeline.job().counts, pipeline.options.start_label};
    if (tracker)
      step("track", [&] { tracker->enqueue(executor, target, labels.width, labels.height); });
    if (executor.on_gpu()) enqueue_outputs();
    executor.wait();
    if (is_new && !pipeline.gave_up()) static_cast<Result&>(frame) = pipeline.results().front();
    const bool lacks_means = video_.style == Style::mean && u32(frame.segments) >= label_room_;
    label_room_ = std::max(label_room_, 2 * u32(frame.segments));
    is_new = pipeline.gave_up() || lacks_means;
    if (is_new) {
      segment(OnStall::hand_over);
      continue;
    }
    if (!tracker || tracker->commit()) return;
  }
}

void VideoLane::enqueue_outputs() {
  if (video_.style == Style::random) render();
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
