#pragma once

#include <atomic>
#include <string>

#include "host/base/stopwatch.hpp"
#include "host/jobs/batch/batch.hpp"
#include "host/jobs/pipeline/latencies.hpp"
#include "host/jobs/pipeline/status_line.hpp"

namespace felzen::jobs {

/// Counts what became of a batch's files, and tells the user. Any thread may call it.
class Progress {
 public:
  explicit Progress(Census census) : census_(census) {}

  void segmented(const FileRecord& record);
  void skipped() { ++skipped_; }
  void failed(const FileRecord& record);
  void timed(const char* stage, double ms) { latencies_.add(stage, ms); }

  void show();
  /// Prints the summary.
  BatchReport finish(bool interrupted, const Json& workers);

 private:
  const Census census_;
  std::atomic<long> segmented_ = 0;
  std::atomic<long> skipped_ = 0;
  std::atomic<long> failed_ = 0;
  Latencies latencies_;
  StatusLine status_;
  Stopwatch watch_;
};

}  // namespace felzen::jobs
