#include <poll.h>
#include <unistd.h>

#include <cerrno>
#include <future>
#include <optional>
#include <thread>

#include "host/io/file_error.hpp"
#include "host/jobs/pipeline/interrupt.hpp"
#include "host/jobs/video/sinks.hpp"

namespace felzen::jobs {
namespace {

void write_picture(const Frame& frame) {
  const std::int64_t size = 3 * frame.labels.pixels();
  for (std::int64_t done = 0; done < size;) {
    const ssize_t count = write(STDOUT_FILENO, frame.picture.data + done, size - done);
    if (count >= 0) {
      done += count;
    } else if (pollfd output{STDOUT_FILENO, POLLOUT, 0}; errno == EAGAIN) {
      poll(&output, 1, -1);
    } else if (errno != EINTR) {
      throw io::FileError("standard output", io::system_cause());
    }
  }
}

class RawFrames final : public Sink {
 public:
  std::function<void()> take(const Frame& frame, const Origin& /*origin*/) override {
    return [this, frame] {
      const std::pair size(frame.labels.width, frame.labels.height);
      if (size_.value_or(size) != size)
        throw Error(
            "standard output: the frame size changed, which raw frames cannot tell their reader");
      size_ = size;
      if (!abandoned_) write_unless_stuck(frame);
    };
  }

 private:
  // A write to a pipe that nobody reads cannot be interrupted. After a signal it is left behind on
  // its thread, so that the other outputs still get closed.
  void write_unless_stuck(const Frame& frame) {
    std::packaged_task<void()> task([frame] { write_picture(frame); });
    std::future<void> written = task.get_future();
    std::thread writer(std::move(task));
    for (bool last_wait = false;
         !abandoned_ && written.wait_for(std::chrono::seconds(1)) == std::future_status::timeout;
         last_wait = was_signalled())
      abandoned_ = last_wait;
    if (abandoned_) {
      writer.detach();
      return;
    }
    writer.join();
    written.get();
  }

  std::optional<std::pair<int, int>> size_;
  bool abandoned_ = false;
};

}  // namespace

std::unique_ptr<Sink> raw_frame_sink() {
  if (isatty(STDOUT_FILENO))
    throw InvalidInput("-o - writes raw frames, which need a pipe or a file, not a terminal");
  return std::make_unique<RawFrames>();
}

}  // namespace felzen::jobs
