#include "host/jobs/video/sources.hpp"

#include <algorithm>
#include <cmath>
#include <condition_variable>
#include <cstring>
#include <mutex>
#include <numeric>
#include <thread>
#include <utility>
#include <vector>

#include "host/io/file_error.hpp"
#include "host/io/module.hpp"
#include "host/io/read_image.hpp"

namespace felzen::jobs {
namespace {

namespace fs = std::filesystem;
constexpr const char* kDigits = "0123456789";

/// A file name with "%d" or "%04d" in it.
struct Pattern {
  std::string before;
  std::string after;

  static std::optional<Pattern> of(const fs::path& path) {
    const std::string name = path.filename();
    const std::size_t percent = name.rfind('%');
    if (percent == std::string::npos) return {};
    const std::size_t letter = name.find_first_not_of(kDigits, percent + 1);
    if (letter == std::string::npos || name[letter] != 'd') return {};
    return Pattern{name.substr(0, percent), name.substr(letter + 1)};
  }

  bool matches(const std::string& name) const {
    return name.size() > before.size() + after.size() && name.starts_with(before) &&
           name.ends_with(after) &&
           name.find_first_not_of(kDigits, before.size()) >= name.size() - after.size();
  }
};

// Numbers compare by value, padded or not: 9 comes before 10.
std::string natural_key(const std::string& name) {
  constexpr std::size_t kWidest = 24;
  std::string key;
  for (std::size_t at = 0; at < name.size();) {
    const std::size_t digits = std::strspn(name.c_str() + at, kDigits);
    if (digits) key.append(kWidest - std::min(digits, kWidest), '0');
    key.append(name, at, std::max<std::size_t>(digits, 1));
    at += std::max<std::size_t>(digits, 1);
  }
  return key;
}

media::Ratio parse_rate(const std::string& text) {
  if (text.empty()) return {30, 1};
  char* end = nullptr;
  const double above = std::strtod(text.c_str(), &end);
  const double below = *end == '/' ? std::strtod(end + 1, &end) : 1;
  if (*end || !std::isfinite(above * below) || std::min(above, below) < 0.001 ||
      std::max(above, below) > 1e6)
    throw InvalidInput("--fps must be a positive number or a ratio, not '" + text + "'");
  const auto numerator = int(std::lround(above * 1000));
  const auto denominator = int(std::lround(below * 1000));
  const int common = std::gcd(numerator, denominator);
  return {numerator / common, denominator / common};
}

// The folder is listed, so that the numbers may start anywhere and a gap ends nothing.
class ImageSequence final : public media::Source {
 public:
  ImageSequence(const fs::path& folder, const media::SourceRequest& request)
      : folder_(folder), rate_(parse_rate(request.frame_rate)), stop_(*request.stop) {
    const std::optional<Pattern> pattern =
        fs::is_directory(request.name) ? std::nullopt : Pattern::of(request.name);
    std::error_code error;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder, error)) {
      const std::string name = entry.path().filename();
      if (pattern ? pattern->matches(name) : name[0] != '.' && io::has_image_extension(name))
        names_.emplace_back(natural_key(name), name);
    }
    if (names_.empty())
      throw io::FileError(request.name, error ? error.message() : "no images found");
    std::ranges::sort(names_);
  }

  media::Timing timing() const override { return {rate_, {rate_.denominator, rate_.numerator}}; }
  bool live() const override { return false; }
  std::string damage() const override { return {}; }

  std::optional<media::SourceFrame> next() override {
    if (stop_ || count_ == std::ssize(names_)) return {};
    const std::int64_t index = count_++;
    return media::SourceFrame{index, index,
                              [path = folder_ / names_[index].second](const media::Allocate&) {
                                return io::read_image(path);
                              }};
  }

 private:
  fs::path folder_;
  media::Ratio rate_;
  const std::atomic<bool>& stop_;
  std::vector<std::pair<std::string, std::string>> names_;  // After their sort keys.
  std::int64_t count_ = 0;
};

class NewestFrame final : public media::Source {
 public:
  NewestFrame(std::unique_ptr<Source> source, std::atomic<bool>& stop, std::atomic<long>& drops)
      : source_(std::move(source)), stop_(stop), drops_(drops) {}
  ~NewestFrame() override { stop_ = true; }

  media::Timing timing() const override { return source_->timing(); }
  bool live() const override { return true; }
  std::string damage() const override { return source_->damage(); }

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

std::optional<fs::path> sequence_folder(const std::string& name) {
  std::error_code ignored;
  if (fs::is_directory(name, ignored)) return name;
  if (fs::exists(name, ignored) || name.find("://") != std::string::npos || !Pattern::of(name))
    return {};
  return fs::absolute(name).parent_path();
}

std::unique_ptr<media::Source> open_source(const media::SourceRequest& request) {
  if (const std::optional<fs::path> folder = sequence_folder(request.name))
    return std::make_unique<ImageSequence>(*folder, request);
  return video_module().open_source(request);
}

std::unique_ptr<media::Source> keep_newest(std::unique_ptr<media::Source> source,
                                           std::atomic<bool>& stop, std::atomic<long>& drops) {
  return std::make_unique<NewestFrame>(std::move(source), stop, drops);
}

}  // namespace felzen::jobs
