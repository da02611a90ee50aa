#include <felzen/video.hpp>

#include <algorithm>
#include <condition_variable>
#include <deque>
#include <exception>
#include <mutex>
#include <thread>

#include "host/api/value_range.hpp"
#include "host/api/video_lane.hpp"
#include "host/base/recycler.hpp"

namespace felzen {
namespace {

/// A lane with the thread that drives it.
struct Lane : VideoLane {
  enum class State { idle, submitted, finished };
  using VideoLane::VideoLane;

  State state = State::idle;
  std::shared_ptr<const void> input_owner;
  std::exception_ptr failure;
  std::jthread thread;

  ~Lane() {
    if (thread.joinable()) thread = {};
    // The copy of a frame that was never segmented may still be reading it.
    try {
      executor.wait();
    } catch (const DeviceError&) {  // NOLINT(bugprone-empty-catch): then no work is running.
    }
  }
};

int lane_count(const VideoOptions& video, const Executor& executor, int threads) {
  if (video.in_flight < 0 || video.in_flight > 256)
    throw InvalidInput("in_flight must be from 0 to 256");
  if (video.in_flight) return video.in_flight;
  // Three overlap upload, work and download. On the CPU, frames share cores better than tiles do.
  return executor.on_gpu() ? 3 : std::min(threads, 8);
}

}  // namespace

class VideoSegmenter::Impl {
 public:
  Impl(const Options& options, const VideoOptions& video, Placement placement)
      : video_(video),
        options_(options),
        gpu_sharers_(placement.gpu_sharers),
        input_executor_(placement),
        follower_(input_executor_, video, options.start_label) {
    options.validate();
    if (!(video.smoothing >= 0) || video.smoothing >= 1)
      throw InvalidInput("smoothing must be from 0 to below 1");
    if (video.output == Memory::device && !input_executor_.on_gpu())
      throw InvalidInput("results in GPU memory need a GPU as the device");
    const int threads = input_executor_.pool().threads();
    const int lanes = lane_count(video, input_executor_, threads);
    placement.device = device();
    placement.threads = divide_up(threads, lanes);
    for (int i = 0; i < lanes; ++i) lanes_.emplace_back(options, video_, placement);
    for (Lane& lane : lanes_)
      lane.thread = std::jthread([this, &lane](const std::stop_token& stop) { serve(lane, stop); });
  }

  Device device() const { return input_executor_.device(); }
  int capacity() const { return int(lanes_.size()); }

  int in_flight() const {
    const std::scoped_lock lock(mutex_);
    return int(submitted_ - collected_);
  }

  void set_options(const Options& options) {
    options.validate();
    const std::scoped_lock lock(mutex_);
    options_ = options;
  }

  /// `load` returns whether it is done with the caller's memory.
  template <class Load>
  void submit(Stream stream, std::shared_ptr<const void> owner, const Load& load) {
    const int others = in_flight();
    if (others == capacity()) throw InvalidInput("collect a frame before submitting another");
    Lane& lane = lanes_[submitted_ % lanes_.size()];
    const Stopwatch watch;
    {
      const Executor::Call call(input_executor_, stream);
      const bool copied = load(input_, lane.input);
      clip_range_.apply(lane.input.view);
      if (!copied && !owner) input_executor_.wait();
    }
    {
      const Executor::Call orders_the_lane_after_the_input(lane.executor, stream);
    }
    if (input_executor_.on_gpu()) lane.input_owner = std::move(owner);
    // A frame on its own, as from a camera, gets the whole GPU.
    lane.executor.set_gpu_sharers(gpu_sharers_ * (others + 1));
    lane.output = outputs_.borrow(input_executor_.space());
    lane.output->times.assign({{"input", watch.ms()}});
    const std::scoped_lock lock(mutex_);
    lane.pipeline.options = options_;
    lane.frame.index = submitted_++;
    lane.state = Lane::State::submitted;
    changed_.notify_all();
  }

  Frame collect() {
    std::unique_lock lock(mutex_);
    if (collected_ == submitted_) throw InvalidInput("no frame is in flight");
    Lane& lane = lanes_[collected_ % lanes_.size()];
    changed_.wait(lock, [&] { return lane.state == Lane::State::finished; });
    lane.state = Lane::State::idle;
    ++collected_;
    Frame frame = std::exchange(lane.frame, {});
    frame.times = lane.output->times;
    frame.owner = std::move(lane.output);
    const std::shared_ptr<const void> input_owner = std::move(lane.input_owner);
    if (lane.failure) {
      const std::exception_ptr failure = std::exchange(lane.failure, nullptr);
      lane.executor.wait();
      std::rethrow_exception(failure);
    }
    return frame;
  }

 private:
  void serve(Lane& lane, const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    const auto unlocked = [&](const auto& step) {
      lock.unlock();
      try {
        if (!lane.failure) step();
      } catch (...) {
        lane.failure = std::current_exception();
      }
      lock.lock();
    };
    while (changed_.wait(lock, stop, [&] { return lane.state == Lane::State::submitted; })) {
      unlocked([&] { lane.segment(); });
      if (lane.follows()) {
        // This step takes frames in order.
        if (!changed_.wait(lock, stop, [&] { return tracked_ == lane.frame.index; })) return;
        unlocked([&] { lane.complete(follower_); });
        ++tracked_;
        changed_.notify_all();
      } else {
        unlocked([&] { lane.complete(follower_); });
      }
      unlocked([&] { lane.finish(); });
      lane.state = Lane::State::finished;
      changed_.notify_all();
    }
  }

  const VideoOptions video_;
  Options options_;
  int gpu_sharers_;
  Executor input_executor_;
  FrameInput input_{input_executor_};
  ClipRange clip_range_{input_executor_};
  Follower follower_;
  Recycler<FrameOutput> outputs_;

  mutable std::mutex mutex_;
  std::condition_variable_any changed_;
  std::int64_t submitted_ = 0;
  std::int64_t tracked_ = 0;
  std::int64_t collected_ = 0;
  std::deque<Lane> lanes_;  // Last, so that its threads end before the rest goes.
};

VideoSegmenter::VideoSegmenter(const Options& options, const VideoOptions& video,
                               const Placement& placement)
    : impl_(std::make_unique<Impl>(options, video, placement)) {}
VideoSegmenter::VideoSegmenter(VideoSegmenter&&) noexcept = default;
VideoSegmenter& VideoSegmenter::operator=(VideoSegmenter&&) noexcept = default;
VideoSegmenter::~VideoSegmenter() = default;

Device VideoSegmenter::device() const { return impl_->device(); }
int VideoSegmenter::capacity() const { return impl_->capacity(); }
int VideoSegmenter::in_flight() const { return impl_->in_flight(); }
void VideoSegmenter::set_options(const Options& options) { impl_->set_options(options); }

void VideoSegmenter::submit(const ImageView& frame, Stream stream,
                            std::shared_ptr<const void> owner) {
  if (frame.markers.data) throw InvalidInput("markers are for single images, not for video");
  impl_->submit(stream, std::move(owner),
                [&](FrameInput& input, OwnedFrame& owned) { return input.copy(frame, owned); });
}

void VideoSegmenter::submit(const Nv12View& frame, Stream stream,
                            std::shared_ptr<const void> owner) {
  impl_->submit(stream, std::move(owner), [&](FrameInput& input, OwnedFrame& owned) {
    input.convert(frame, owned);
    return false;
  });
}

Frame VideoSegmenter::collect() { return impl_->collect(); }

}  // namespace felzen
