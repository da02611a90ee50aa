#include "host/jobs/batch/runner.hpp"

#include <malloc.h>

#include <algorithm>

#include "host/jobs/memory.hpp"

namespace felzen::jobs {

Runner::Runner(const BatchJob& job, const Inputs& inputs, const std::string& manifest,
               const Placement& wanted, Listener& listener, const std::atomic<bool>& stop)
    : wanted_(wanted),
      manifest_(job.output / manifest, inputs.history(), job),
      delivery_(job, inputs, manifest_),
      context_{job, manifest_, delivery_, listener, stop} {}

void Runner::run(const NextFile& next, long files) {
  const int threads = affordable_threads(wanted_.cpu_threads());
  int at_once = int(std::clamp<long>(files, 1, threads));
  if (!pass_) pass_.emplace(context_, Placement{wanted_.device, threads}, at_once);
  std::vector<Postponed> left = pass_->run(next, files);
  while (!left.empty() && at_once > 1) {
    at_once = int(std::min<long>(at_once / 2, std::ssize(left)));
    left = retry(left, at_once, threads);
  }
  // The least that a file can do with: one thread, and no workspace that others have grown.
  for (const Postponed& file : left)
    for (const Postponed& too_large : retry({&file, 1}, 1, 1)) give_up(too_large);
}

const Json& Runner::release() {
  if (pass_) pass_->workers().add_shares_to(shares_);
  pass_.reset();
  return shares_;
}

std::vector<Postponed> Runner::retry(std::span<const Postponed> files, int at_once, int threads) {
  if (context_.stop) return {};
  release();
  malloc_trim(0);
  std::size_t taken = 0;
  const auto next = [&] {
    return taken < files.size() ? std::optional(files[taken++].input) : std::nullopt;
  };
  pass_.emplace(context_, Placement{wanted_.device, threads}, at_once);
  std::vector<Postponed> left = pass_->run(next, std::ssize(files));
  release();
  return left;
}

void Runner::give_up(const Postponed& file) {
  FileRecord record(file.input);
  delivery_.locate(record);
  const io::FileError error = file.gpu_error.empty()
                                  ? lack_of_memory(file.input.path, file.extent,
                                                   context_.job.settings, wanted_.cpu_threads())
                                  : io::FileError(file.input.path, file.gpu_error);
  record.error = error.what();
  manifest_.add(record);
  context_.listener.failed(record);
}

}  // namespace felzen::jobs
