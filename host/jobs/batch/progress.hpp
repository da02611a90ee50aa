#pragma once

#include <atomic>
#include <string>

#include "host/base/stopwatch.hpp"
#include "host/jobs/batch/inputs.hpp"
#include "host/jobs/pipeline/latencies.hpp"
#include "host/jobs/pipeline/status_line.hpp"

namespace felzen::jobs {

/// Hears what becomes of a batch's files, from any thread.
class Listener {
 public:
  virtual ~Listener() = default;
  virtual void segmented(const FileRecord& record) = 0;
  virtual void skipped() = 0;
  virtual void failed(const FileRecord& record) = 0;
  virtual void timed(const char* /*stage*/, double /*ms*/) {}
  /// Called ten times a second.
  virtual void show() {}
};

/// Counts the files, and tells the user on standard error.
class Progress final : public Listener {
 public:
  explicit Progress(Census census) : census_(census) {}

  void segmented(const FileRecord& record) override;
  void skipped() override { ++skipped_; }
  void failed(const FileRecord& record) override;
  void timed(const char* stage, double ms) override { latencies_.add(stage, ms); }
  void show() override;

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
