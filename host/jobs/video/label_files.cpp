#include <fmt/format.h>

#include <utility>
#include <vector>

#include "host/io/file_error.hpp"
#include "host/io/write_labels.hpp"
#include "host/jobs/video/sinks.hpp"

namespace felzen::jobs {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kLeastDigits = 6;

class LabelFiles final : public Sink {
 public:
  LabelFiles(fs::path folder, std::string format, bool overwrite)
      : folder_(std::move(folder)), format_(std::move(format)) {
    std::error_code error;
    if (fs::create_directories(folder_, error); error)
      throw io::FileError(folder_, error.message());
    for (const fs::directory_entry& entry : fs::directory_iterator(folder_))
      if (is_label_name(entry.path().filename())) earlier_.push_back(entry.path());
    if (!earlier_.empty() && !overwrite)
      throw io::FileError(folder_, fmt::format("already holds numbered files, such as {}; choose "
                                               "another folder, or pass --overwrite to delete them",
                                               earlier_.front().filename().string()));
  }

  void begin(const Frame& /*frame*/, const Origin& /*origin*/) override {
    for (const fs::path& path : std::exchange(earlier_, {})) {
      std::error_code error;
      if (fs::remove(path, error); error) throw io::FileError(path, error.message());
    }
  }

  std::function<void()> take(const Frame& frame, const Origin& origin) override {
    io::write_labels(folder_ / fmt::format("{:0{}}.{}", origin.index, kLeastDigits, format_),
                     frame.labels);
    return {};
  }

 private:
  fs::path folder_;
  std::string format_;
  std::vector<fs::path> earlier_;
};

}  // namespace

bool is_label_name(const fs::path& name) {
  const std::string number = name.stem();
  const fs::path extension = name.extension();
  return number.size() >= kLeastDigits &&
         number.find_first_not_of("0123456789") == std::string::npos &&
         (extension == ".tif" || extension == ".png" || extension == ".npy");
}

std::unique_ptr<Sink> label_sink(const fs::path& folder, const std::string& format,
                                 bool overwrite) {
  return std::make_unique<LabelFiles>(folder, format, overwrite);
}

}  // namespace felzen::jobs
