#include "host/jobs/video/sinks.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <cstdio>
#include <cstring>

#include "host/io/atomic_file.hpp"
#include "host/io/file_error.hpp"
#include "host/io/write_labels.hpp"
#include "host/jobs/video/sources.hpp"

namespace felzen::jobs {
namespace {

namespace fs = std::filesystem;

class VideoFile final : public Sink {
 public:
  VideoFile(const fs::path& path, const media::Timing& timing)
      : file_(path), encoder_(video_module().open_encoder(file_.temporary_path(), path, timing)) {}

  std::function<void()> take(const Frame& frame, const media::SourceFrame& origin) override {
    return encoder_->prepare(frame.picture.data, frame.labels.width, frame.labels.height,
                             origin.time);
  }

  void finish() override {
    encoder_->finish();
    file_.commit();
  }

 private:
  io::AtomicFile file_;
  std::unique_ptr<media::Encoder> encoder_;
};

class RawFrames final : public Sink {
 public:
  std::function<void()> take(const Frame& frame, const media::SourceFrame& /*origin*/) override {
    return [this, frame] {
      const std::pair size(frame.labels.width, frame.labels.height);
      if (size_.value_or(size) != size)
        throw Error(
            "standard output: the frame size changed, which raw frames cannot tell their reader");
      size_ = size;
      if (std::fwrite(frame.picture.data, 3 * frame.labels.pixels(), 1, stdout) != 1 ||
          std::fflush(stdout) != 0)
        throw io::FileError("standard output", std::strerror(errno));
    };
  }

 private:
  std::optional<std::pair<int, int>> size_;
};

class LabelFiles final : public Sink {
 public:
  LabelFiles(fs::path folder, std::string format)
      : folder_(std::move(folder)), format_(std::move(format)) {
    std::error_code error;
    if (fs::create_directories(folder_, error); error)
      throw io::FileError(folder_, error.message());
  }

  std::function<void()> take(const Frame& frame, const media::SourceFrame& origin) override {
    io::write_labels(label_file(folder_, format_, origin.index), frame.labels);
    return {};
  }

 private:
  fs::path folder_;
  std::string format_;
};

}  // namespace

std::unique_ptr<Sink> video_file_sink(const fs::path& path, const media::Timing& timing) {
  return std::make_unique<VideoFile>(path, timing);
}

std::unique_ptr<Sink> raw_frame_sink() {
  if (isatty(STDOUT_FILENO))
    throw InvalidInput("-o - writes raw frames, which need a pipe or a file, not a terminal");
  return std::make_unique<RawFrames>();
}

std::unique_ptr<Sink> label_sink(const fs::path& folder, const std::string& format) {
  return std::make_unique<LabelFiles>(folder, format);
}

fs::path label_file(const fs::path& folder, const std::string& format, std::int64_t index) {
  return folder / fmt::format("{:06}.{}", index, format);
}

}  // namespace felzen::jobs
