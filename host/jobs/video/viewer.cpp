#include "host/jobs/video/viewer.hpp"

#include <thread>
#include <utility>

#include "host/jobs/window.hpp"

namespace felzen::jobs {

Viewer::Viewer(const Options& options, std::optional<media::Timing> pace)
    : options_(options), pace_(pace), window_(open_window(options)) {}

std::function<void()> Viewer::take(const Frame& frame, const Origin& origin) {
  return [this, frame, time = origin.time] {
    if (pace_) {
      start_ = start_.value_or(std::chrono::steady_clock::now());
      std::this_thread::sleep_until(
          *start_ + std::chrono::duration<double>(double(time) * pace_->time_base.value()));
    }
    const std::scoped_lock lock(mutex_);
    newest_ = frame;
  };
}

bool Viewer::refresh(VideoSegmenter& segmenter) {
  const std::optional<media::Sliders> sliders = window_->poll();
  if (!sliders) return false;
  options_.k = sliders->k;
  options_.sigma = sliders->sigma;
  segmenter.set_options(options_);
  std::unique_lock lock(mutex_);
  const std::optional<Frame> frame = std::exchange(newest_, std::nullopt);
  lock.unlock();
  if (frame) window_->show(frame->picture.data, frame->labels.width, frame->labels.height);
  return true;
}

}  // namespace felzen::jobs
