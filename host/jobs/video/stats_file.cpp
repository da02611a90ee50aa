#include <cmath>
#include <fstream>

#include "host/base/recycler.hpp"
#include "host/io/atomic_file.hpp"
#include "host/io/file_error.hpp"
#include "host/jobs/outputs/tables.hpp"
#include "host/jobs/video/sinks.hpp"

namespace felzen::jobs {
namespace {

namespace fs = std::filesystem;

class StatsFile final : public Sink {
 public:
  StatsFile(fs::path path, const media::Timing& timing) : path_(std::move(path)), timing_(timing) {
    check_table_format(path_);
    std::error_code ignored;
    // Fails now where no file can be made.
    if (!fs::is_other(path_, ignored)) const io::AtomicFile trial(path_);
  }

  void begin(const Frame& /*frame*/, const Origin& origin) override {
    channels_ = origin.image.colour_channels();
    std::vector<std::string> columns = region_columns(channels_);
    columns.front() = "id";
    columns.insert(columns.begin(), {"frame", "time"});
    format_ = TableFormat(path_, std::move(columns));
    file_.open(path_);
    append(format_.opening());
  }

  std::function<void()> take(const Frame& frame, const Origin& origin) override {
    if (origin.image.colour_channels() != channels_)
      throw io::FileError(path_, "the number of channels changed, which one table cannot hold");
    const RegionTable table =
        analyzers_.borrow(Placement{Device::cpu(), 1})->statistics(origin.image, frame.labels);
    const double seconds = std::round(timing_.seconds(origin.time) * 1e6) / 1e6;
    std::string rows = format_.rows(table.regions.size(), [&](std::size_t row, Cells& cells) {
      cells = {double(origin.index), seconds};
      append_region(table, row, cells);
    });
    return [this, rows = std::move(rows)] {
      if (rows.empty()) return;
      append((std::exchange(has_rows_, true) ? format_.separator() : "") + rows);
    };
  }

  void finish() override {
    if (file_) append(format_.closing());
  }

 private:
  // A failure leaves whole frames only.
  void append(const std::string& text) {
    if (file_ << text << std::flush) {
      whole_bytes_ += text.size();
      return;
    }
    const std::string cause = io::system_cause();
    file_.close();
    std::error_code not_a_file;
    fs::resize_file(path_, whole_bytes_, not_a_file);
    throw io::FileError(path_, cause);
  }

  fs::path path_;
  media::Timing timing_;
  int channels_ = 0;
  TableFormat format_;
  std::ofstream file_;
  std::size_t whole_bytes_ = 0;
  bool has_rows_ = false;
  Recycler<RegionAnalyzer> analyzers_;
};

}  // namespace

std::unique_ptr<Sink> stats_sink(const fs::path& path, const media::Timing& timing) {
  return std::make_unique<StatsFile>(path, timing);
}

}  // namespace felzen::jobs
