#include "host/jobs/video/sources.hpp"

namespace felzen::jobs {
namespace {

// Frames before the start are decoded, not sought past, since only counting gives their numbers.
class Excerpt final : public media::Source {
 public:
  Excerpt(std::unique_ptr<Source> source, double start, double end)
      : source_(std::move(source)), start_(start), end_(end) {}

  media::Timing timing() const override { return source_->timing(); }
  bool live() const override { return source_->live(); }
  std::string damage() const override { return ended_ ? damage_at_end_ : source_->damage(); }
  std::string failure() const override { return ended_ ? "" : source_->failure(); }

  std::shared_ptr<media::Sound> listen(double /*from*/) override {
    std::shared_ptr<media::Sound> sound = source_->listen(start_);
    has_sound_ = sound != nullptr;
    return sound;
  }

  std::optional<media::SourceFrame> next() override {
    if (ended_) return {};
    std::optional<media::SourceFrame> frame = next_from(start_);
    if (!frame || !reaches(*frame, end_)) return frame;
    ended_ = true;
    damage_at_end_ = source_->damage();
    // A file may store sound up to a second after the frames that it goes with.
    if (has_sound_ && !live()) next_from(end_ + 1);
    return {};
  }

 private:
  bool reaches(const media::SourceFrame& frame, double seconds) const {
    constexpr double kRounding = 1e-6;
    return timing().seconds(frame.time) + kRounding >= seconds;
  }

  std::optional<media::SourceFrame> next_from(double seconds) {
    for (;;)
      if (auto frame = source_->next(); !frame || reaches(*frame, seconds)) return frame;
  }

  std::unique_ptr<Source> source_;
  double start_;
  double end_;
  bool has_sound_ = false;
  bool ended_ = false;
  std::string damage_at_end_;
};

}  // namespace

std::unique_ptr<media::Source> excerpt(std::unique_ptr<media::Source> source, double start,
                                       double end) {
  return std::make_unique<Excerpt>(std::move(source), start, end);
}

}  // namespace felzen::jobs
