#pragma once

#include <functional>
#include <mutex>
#include <optional>
#include <span>
#include <vector>

#include "host/base/recycler.hpp"
#include "host/jobs/batch/delivery.hpp"
#include "host/jobs/batch/progress.hpp"
#include "host/jobs/batch/workers.hpp"

namespace felzen::jobs {

/// A file for which there was not enough memory.
struct Postponed {
  InputFile input;
  io::Extent extent;
  std::string gpu_error;  ///< Set if it was a GPU's memory.
};

/// Gives one file after another, and nothing at the end.
using NextFile = std::function<std::optional<InputFile>()>;

/// The pipeline, with a fixed number of files at once. Its workspaces end with it.
class Pass {
 public:
  /// What all passes of a batch share.
  struct Context {
    const BatchJob& job;
    Manifest& manifest;
    Delivery& delivery;
    Listener& listener;
    const std::atomic<bool>& stop;
  };

  Pass(Context context, const Placement& wanted, int files_at_once);

  /// `files` is about how many `next` will give.
  std::vector<Postponed> run(const NextFile& next, long files);
  const Workers& workers() const { return workers_; }

 private:
  struct Task {
    FileRecord record;
    io::Image image{};
    bool made_before = false;  ///< By an older revision, with the same input and settings.
  };

  void process(std::span<const InputFile> group);
  bool prepare(Task& task);
  void segment_and_write(std::span<Task> launch);
  void run_launch(std::span<Task> launch);
  void write(FileRecord& record, const Segmented& segmented, bool made_before);
  void attempt(Task& task, const std::function<void()>& step);
  void fail(FileRecord& record, const io::FileError& error);
  void postpone(Task& task, io::Extent extent, std::string gpu_error = {});

  Context context_;
  const Settings& settings_;
  const int files_at_once_;
  Workers workers_;
  Recycler<Buffer<std::int32_t>> label_buffers_;
  Recycler<OutputWriter> writers_;
  std::mutex mutex_;
  std::vector<Postponed> postponed_;
};

}  // namespace felzen::jobs
