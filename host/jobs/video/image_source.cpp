#include "host/jobs/video/image_source.hpp"

#include <algorithm>
#include <cmath>
#include <fstream>
#include <numeric>

#include <felzen/error.hpp>

#include "host/io/read_image.hpp"
#include "host/io/tiff_stack.hpp"
#include "host/jobs/video/frame_files.hpp"

namespace felzen::jobs {
namespace {

namespace fs = std::filesystem;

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

struct Still {
  std::int64_t number;
  std::function<io::Image()> read;
};

std::vector<Still> stills_of_files(std::vector<FrameFile> files) {
  std::vector<Still> stills;
  stills.reserve(files.size());
  for (FrameFile& file : files)
    stills.push_back({file.number, [path = std::move(file.path)] { return io::read_image(path); }});
  return stills;
}

bool is_tiff(const fs::path& path) {
  using namespace std::string_view_literals;
  std::error_code ignored;
  std::string magic(4, ' ');
  if (fs::is_regular_file(path, ignored)) std::ifstream(path).read(magic.data(), 4);
  return magic == "II*\0"sv || magic == "MM\0*"sv || magic == "II+\0"sv || magic == "MM\0+"sv;
}

std::vector<Still> stills_of_pages(const io::TiffStack& stack) {
  std::vector<Still> stills;
  stills.reserve(stack.pages());
  for (int page = 0; page < stack.pages(); ++page)
    stills.push_back({page, [=] { return stack.read(page); }});
  return stills;
}

class ImageSource final : public media::Source {
 public:
  ImageSource(std::vector<Still> stills, const media::SourceRequest& request)
      : stills_(std::move(stills)), rate_(parse_rate(request.frame_rate)), stop_(*request.stop) {}

  media::Timing timing() const override { return {rate_, {rate_.denominator, rate_.numerator}}; }
  bool live() const override { return false; }

  std::optional<media::SourceFrame> next() override {
    if (stop_ || count_ == std::ssize(stills_)) return {};
    const Still& still = stills_[count_];
    return media::SourceFrame{still.number, count_++,
                              [&still](const media::Allocate&) { return still.read(); }};
  }

 private:
  const std::vector<Still> stills_;
  media::Ratio rate_;
  const std::atomic<bool>& stop_;
  std::int64_t count_ = 0;
};

}  // namespace

std::unique_ptr<media::Source> open_images(const media::SourceRequest& request) {
  const std::optional<fs::path> folder = sequence_folder(request.name);
  if (!folder && !is_tiff(request.name)) return nullptr;
  if (!request.size.empty() || !request.pixel_format.empty())
    throw InvalidInput(request.name +
                       ": --size and --pixel-format are for raw frames and cameras; images are "
                       "read as they are");
  if (request.timeout)
    throw InvalidInput(request.name + ": --timeout is for URLs, pipes and cameras, not for images");
  return std::make_unique<ImageSource>(folder ? stills_of_files(list_frames(*folder, request.name))
                                              : stills_of_pages(io::TiffStack(request.name)),
                                       request);
}

}  // namespace felzen::jobs
