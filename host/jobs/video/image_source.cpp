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

bool is_tiff(const fs::path& path) {
  std::error_code ignored;
  std::string magic(4, ' ');
  if (fs::is_regular_file(path, ignored)) std::ifstream(path).read(magic.data(), 4);
  return io::is_tiff(magic);
}

class ImageSource final : public media::Source {
 public:
  /// Reads the files of `folder`, or without one the pages of a TIFF.
  ImageSource(const media::SourceRequest& request, const std::optional<fs::path>& folder)
      : rate_(parse_rate(request.frame_rate)), stop_(*request.stop) {
    if (folder) files_ = list_frames(*folder, request.name);
    const auto read_file = [this](std::size_t at) { return io::read_image(files_[at].path); };
    stack_ = folder ? io::ImageStack{files_.size(), read_file} : io::open_tiff_stack(request.name);
  }

  media::Timing timing() const override { return {rate_, {rate_.denominator, rate_.numerator}}; }
  bool live() const override { return false; }

  std::optional<media::SourceFrame> next() override {
    if (stop_ || count_ == std::int64_t(stack_.size)) return {};
    const std::int64_t at = count_++;
    return media::SourceFrame{files_.empty() ? at : files_[at].number, at,
                              [this, at](const media::Allocate&) { return stack_.read(at); }};
  }

 private:
  std::vector<FrameFile> files_;
  io::ImageStack stack_;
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
  return std::make_unique<ImageSource>(request, folder);
}

}  // namespace felzen::jobs
