#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>

#include "host/io/atomic_file.hpp"
#include "host/io/file_error.hpp"
#include "host/jobs/video/sinks.hpp"
#include "host/jobs/video/sources.hpp"

namespace felzen::jobs {
namespace {

namespace fs = std::filesystem;

// "out.partial.mp4", or the like if an earlier run has left that. It is as private as `earlier`.
fs::path create_beside(const fs::path& earlier, const fs::path& extension) {
  const auto mode = mode_t(fs::status(earlier).permissions() & fs::perms::all);
  for (int attempt = 1;; ++attempt) {
    fs::path path = earlier;
    path.replace_extension(attempt == 1 ? "partial" : fmt::format("partial-{}", attempt));
    path += extension;
    const int descriptor = open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode | 0600);
    if (descriptor >= 0) {
      close(descriptor);
      return path;
    }
    if (errno != EEXIST) throw io::FileError(path, io::system_cause());
  }
}

class VideoFile final : public Sink {
 public:
  VideoFile(fs::path name, const media::Timing& timing, std::shared_ptr<media::Sound> sound,
            bool prompt, StatusLine& status)
      : name_(std::move(name)),
        timing_(timing),
        sound_(std::move(sound)),
        prompt_(prompt),
        status_(status) {
    video_module().check_output_name(name_);
    std::error_code ignored;
    device_ = fs::is_other(name_, ignored);
    // Fails now where no file can be made.
    if (!device_) const io::AtomicFile trial(name_);
  }

  ~VideoFile() override {
    std::error_code ignored;
    if (!device_ && !recording_.empty() && !holds_frames())
      fs::remove(fs::canonical(recording_, ignored), ignored);
  }

  void begin(const Frame& frame, const Origin& origin) override {
    if (!device_ && fs::exists(name_)) {
      earlier_ = fs::is_symlink(name_) ? fs::canonical(name_) : name_;
      recording_ = create_beside(earlier_, name_.extension());
      status_.say(fmt::format("felzen: recording to {}, which replaces {} at the end",
                              recording_.string(), name_.string()));
    } else {
      recording_ = name_;
    }
    encoder_ = video_module().open_encoder({recording_, name_, timing_, frame.labels.width,
                                            frame.labels.height, origin.pixel_aspect, prompt_,
                                            origin.time, sound_});
    if (const char* codec = encoder_->refused_sound())
      status_.say(
          fmt::format("felzen: warning: {} cannot hold {} sound, so it has none. Write a .mkv to "
                      "keep it, or pass --no-audio",
                      name_.string(), codec));
  }

  std::function<void()> take(const Frame& frame, const Origin& origin) override {
    const media::Picture picture{frame.picture.data, frame.labels.width, frame.labels.height,
                                 origin.pixel_aspect};
    return [this, encode = encoder_->prepare(picture, origin.time)] { keeping_frames(encode); };
  }

  void finish() override {
    if (broken_) return;
    keeping_frames([&] {
      encoder_->finish();
      if (!device_ && encoder_->fragmented()) join_fragments();
      if (!earlier_.empty()) replace_earlier();
    });
  }

 private:
  bool holds_frames() const { return encoder_ && encoder_->holds_frames(); }

  template <class Step>
  void keeping_frames(const Step& step) {
    try {
      step();
    } catch (const Error& error) {
      broken_ = true;
      if (device_ || !holds_frames()) throw;
      throw Error(fmt::format("{}; what was recorded is in {}", error.what(), recording_.string()));
    }
  }

  void join_fragments() {
    try {
      io::AtomicFile whole(recording_);
      encoder_->copy_unfragmented(whole.temporary_path());
      whole.commit();
    } catch (const Error& error) {
      status_.say(fmt::format("felzen: warning: {}; the video is complete, but stays in fragments",
                              error.what()));
    }
  }

  void replace_earlier() {
    std::error_code error;
    // Some file systems have no modes to set.
    if (const fs::file_status status = fs::status(earlier_, error); !error)
      fs::permissions(recording_, status.permissions() & fs::perms::all, error);
    if (fs::rename(recording_, earlier_, error); error) throw io::FileError(name_, error.message());
  }

  fs::path name_;
  media::Timing timing_;
  std::shared_ptr<media::Sound> sound_;
  bool prompt_;
  StatusLine& status_;
  bool device_ = false;  ///< Or a pipe.
  fs::path earlier_;     ///< The file to replace, if any.
  fs::path recording_;
  std::unique_ptr<media::Encoder> encoder_;
  bool broken_ = false;
};

}  // namespace

std::unique_ptr<Sink> video_file_sink(const fs::path& path, const media::Timing& timing,
                                      std::shared_ptr<media::Sound> sound, bool prompt,
                                      StatusLine& status) {
  return std::make_unique<VideoFile>(path, timing, std::move(sound), prompt, status);
}

}  // namespace felzen::jobs
