#include "host/jobs/video/sources.hpp"

#include <algorithm>
#include <condition_variable>
#include <mutex>
#include <thread>
#include <utility>

#include "host/io/decode.hpp"
#include "host/io/module.hpp"
#include "host/jobs/video/image_source.hpp"

namespace felzen::jobs {
namespace {

bool is_sound_jpeg(std::span<const std::uint8_t> jpeg) {
  const io::FileBytes bytes{io::allocate(jpeg.size()), jpeg.size()};
  std::ranges::copy(jpeg, bytes.buffer.get());
  try {
    io::decode(bytes, {});
    return true;
  } catch (const Error&) {
    return false;
  }
}

class NewestFrame final : public media::Source {
 public:
  NewestFrame(std::unique_ptr<Source> source, std::atomic<bool>& stop, std::atomic<long>& drops)
      : source_(std::move(source)), stop_(stop), drops_(drops) {}
  ~NewestFrame() override { stop_ = true; }

  media::Timing timing() const override { return source_->timing(); }
  bool live() const override { return true; }
  std::string damage() const override { return source_->damage(); }
  std::string failure() const override { return source_->failure(); }

  std::optional<media::SourceFrame> next() override {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return newest_ || ended_; });
    if (!newest_ && failure_) std::rethrow_exception(failure_);
    return std::exchange(newest_, std::nullopt);
  }

 private:
  void read() {
    try {
      while (std::optional<media::SourceFrame> frame = source_->next()) {
        const std::scoped_lock lock(mutex_);
        drops_ += newest_.has_value();
        newest_ = std::move(frame);
        changed_.notify_one();
      }
    } catch (...) {
      const std::scoped_lock lock(mutex_);
      failure_ = std::current_exception();
    }
    const std::scoped_lock lock(mutex_);
    ended_ = true;
    changed_.notify_one();
  }

  std::unique_ptr<Source> source_;
  std::atomic<bool>& stop_;
  std::atomic<long>& drops_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::optional<media::SourceFrame> newest_;
  bool ended_ = false;
  std::exception_ptr failure_;
  std::jthread reader_{[this] { read(); }};
};

}  // namespace

const media::VideoModule& video_module() {
  return *static_cast<media::VideoModule*>(
      io::module_symbol("libfelzen_video.so", "felzen_video_module"));
}

std::unique_ptr<media::Source> open_source(media::SourceRequest request,
                                           const std::atomic<bool>& stop) {
  request.stop = &stop;
  request.is_sound_jpeg = is_sound_jpeg;
  std::unique_ptr<media::Source> images = open_images(request);
  return images ? std::move(images) : video_module().open_source(request);
}

std::unique_ptr<media::Source> keep_newest(std::unique_ptr<media::Source> source,
                                           std::atomic<bool>& stop, std::atomic<long>& drops) {
  return std::make_unique<NewestFrame>(std::move(source), stop, drops);
}

}  // namespace felzen::jobs
