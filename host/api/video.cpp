#include <felzen/video.hpp>

#include <algorithm>
#include <condition_variable>
#include <deque>
#include <exception>
#include <mutex>
#include <thread>

#include "cuda/executor/stopwatch.hpp"
#include "cuda/stages/frame_input.hpp"
#include "cuda/stages/tracker.hpp"
#include "host/api/recycler.hpp"
#include "host/api/value_range.hpp"

namespace felzen {
namespace {

/// What a `Frame` owns. The host's copies exist only for a GPU's results that are wanted there.
struct FrameOutput {
  explicit FrameOutput(Space space) : labels(space), picture(space) {}

  Buffer<i32> labels;
  Buffer<u8> picture;
  Buffer<i32> host_labels{Space::pinned};
  Buffer<u8> host_picture{Space::pinned};
  std::vector<StageTime> times;
};

/// Carries one frame at a time, on its own thread and stream.
struct Lane {
  enum class State { idle, submitted, finished };

  Lane(const Options& initial, const Placement& placement)
      : executor(placement), segmenter(initial, placement), renderer(placement) {}

  Executor executor;
  Segmenter segmenter;
  Renderer renderer;
  OwnedFrame input{executor.space()};

  State state = State::idle;
  std::shared_ptr<FrameOutput> output;
  Frame frame;
  std::exception_ptr failure;
  std::jthread thread;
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
        input_executor_(placement),
        tracking_executor_({input_executor_.device(), 1}),
        tracker_(tracking_executor_, options.start_label) {
    if (!(video.smoothing >= 0) || video.smoothing >= 1)
      throw InvalidInput("smoothing must be from 0 to below 1");
    if (video.output == Memory::device && !input_executor_.on_gpu())
      throw InvalidInput("results in GPU memory need a GPU as the device");
    const int threads = input_executor_.pool().threads();
    const int lanes = lane_count(video, input_executor_, threads);
    placement.device = device();
    placement.threads = divide_up(threads, lanes);
    for (int i = 0; i < lanes; ++i) lanes_.emplace_back(options, placement);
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

  template <class Load>
  void submit(Stream stream, const Load& load) {
    if (in_flight() == capacity()) throw InvalidInput("collect a frame before submitting another");
    Lane& lane = lanes_[submitted_ % lanes_.size()];
    const Stopwatch watch;
    {
      const Executor::Call call(input_executor_, stream);
      load(input_, lane.input);
      if (video_.smoothing > 0)
        input_.smooth(lane.input, video_.smoothing, motion_range(lane.input.view));
      input_executor_.wait();
    }
    lane.output = outputs_.borrow(input_executor_.space());
    lane.output->times.assign({{"input", watch.ms()}});
    const std::scoped_lock lock(mutex_);
    lane.segmenter.set_options(options_);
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
    if (lane.failure) std::rethrow_exception(std::exchange(lane.failure, nullptr));
    return frame;
  }

 private:
  static ValueRange motion_range(const ImageView& frame) {
    if (frame.range.kind == ValueRange::Kind::automatic)
      throw InvalidInput("smoothing needs the same range for all frames, not an automatic one");
    return presumed_range(frame);
  }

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
      unlocked([&] { segment(lane); });
      // Ids pass from each frame to the next, so this step takes frames in order.
      if (!changed_.wait(lock, stop, [&] { return tracked_ == lane.frame.index; })) return;
      if (video_.stable_ids) unlocked([&] { track(lane); });
      ++tracked_;
      changed_.notify_all();
      unlocked([&] { finish(lane); });
      lane.state = Lane::State::finished;
      changed_.notify_all();
    }
  }

  void segment(Lane& lane) const {
    const Stopwatch watch;
    const ImageView& image = lane.input.view;
    const Stream stream = lane.executor.own_stream();
    {
      const Executor::Call call(lane.executor, stream);
      lane.frame.labels = {lane.output->labels.reserve(image.pixels()), image.width, image.height,
                           image.memory};
      if (video_.style)
        lane.frame.picture = {lane.output->picture.reserve(3 * image.pixels()), image.memory};
    }
    static_cast<Result&>(lane.frame) = lane.segmenter.segment(image, lane.frame.labels, stream);
    lane.output->times.push_back({"segment", watch.ms()});
    // Only random colours follow the ids. Means are summed by dense labels.
    if (video_.style != Style::random) render(lane);
  }

  void render(Lane& lane) const {
    if (!video_.style) return;
    const Stopwatch watch;
    lane.renderer.render(lane.input.view, lane.frame.labels, *video_.style, lane.frame.picture,
                         lane.executor.own_stream());
    lane.output->times.push_back({"render", watch.ms()});
  }

  void track(Lane& lane) {
    const Stopwatch watch;
    const Executor::Call call(tracking_executor_, tracking_executor_.own_stream());
    const Executor::Stage stage(tracking_executor_, "track");
    const LabelView& labels = lane.frame.labels;
    tracker_.follow(labels.data, labels.width, labels.height, lane.frame.segments,
                    lane.segmenter.options().start_label);
    lane.output->times.push_back({"track", watch.ms()});
  }

  void finish(Lane& lane) const {
    if (video_.style == Style::random) render(lane);
    Frame& frame = lane.frame;
    if (frame.labels.memory == video_.output) return;
    const Stopwatch watch;
    const Executor::Call call(lane.executor, lane.executor.own_stream());
    const auto download = [&](auto& view, auto& buffer, std::size_t count) {
      lane.executor.copy(buffer.reserve(count), view.data, count);
      view.data = buffer.data();
      view.memory = Memory::host;
    };
    download(frame.labels, lane.output->host_labels, frame.labels.pixels());
    if (video_.style) download(frame.picture, lane.output->host_picture, 3 * frame.labels.pixels());
    lane.executor.wait();
    lane.output->times.push_back({"download", watch.ms()});
  }

  const VideoOptions video_;
  Options options_;
  Executor input_executor_;
  FrameInput input_{input_executor_};
  Executor tracking_executor_;
  Tracker tracker_;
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

void VideoSegmenter::submit(const ImageView& frame, Stream stream) {
  if (frame.markers.data) throw InvalidInput("markers are for single images, not for video");
  impl_->submit(stream, [&](FrameInput& input, OwnedFrame& owned) { input.copy(frame, owned); });
}

void VideoSegmenter::submit(const Nv12View& frame, Stream stream) {
  impl_->submit(stream, [&](FrameInput& input, OwnedFrame& owned) { input.convert(frame, owned); });
}

Frame VideoSegmenter::collect() { return impl_->collect(); }

}  // namespace felzen
