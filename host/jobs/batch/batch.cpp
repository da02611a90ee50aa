#include "host/jobs/batch/batch.hpp"

#include <malloc.h>

#include <algorithm>

#include "host/io/file_error.hpp"
#include "host/jobs/batch/pass.hpp"
#include "host/jobs/memory.hpp"
#include "host/jobs/pipeline/interrupt.hpp"

namespace felzen::jobs {
namespace {

namespace fs = std::filesystem;

/// Runs all files, and then those that lacked memory again, with ever fewer at once.
class Batch {
 public:
  Batch(const BatchJob& job, Inputs& inputs, Census census, const Placement& wanted)
      : job_(job),
        inputs_(inputs),
        files_(census.files),
        wanted_(wanted),
        manifest_(job.output, inputs.history(), job.shard, job.settings),
        delivery_(job, inputs, manifest_),
        progress_(census) {}

  BatchReport run() {
    const int threads = affordable_threads(wanted_.cpu_threads());
    int at_once = int(std::clamp<long>(files_, 1, threads));
    std::vector<Postponed> left = pass([&] { return inputs_.next(); }, files_, at_once, threads);
    while (!left.empty() && at_once > 1) {
      at_once = int(std::min<long>(at_once / 2, std::ssize(left)));
      left = retry(left, at_once, threads);
    }
    // The least that a file can do with: one thread, and no workspace that others have grown.
    for (const Postponed& file : left)
      for (const Postponed& too_large : retry({&file, 1}, 1, 1)) give_up(too_large);
    return progress_.finish(interrupted_, workers_);
  }

 private:
  std::vector<Postponed> pass(const std::function<std::optional<InputFile>()>& next, long files,
                              int at_once, int threads) {
    Placement placement = wanted_;
    placement.threads = threads;
    Pass pass({job_, manifest_, delivery_, progress_}, placement, at_once);
    std::vector<Postponed> left = pass.run(next, files);
    add_shares(pass.workers().to_json());
    return left;
  }

  std::vector<Postponed> retry(std::span<const Postponed> files, int at_once, int threads) {
    if (interrupted_) return {};
    malloc_trim(0);
    std::size_t taken = 0;
    const auto next = [&] {
      return taken < files.size() ? std::optional(files[taken++].input) : std::nullopt;
    };
    return pass(next, std::ssize(files), at_once, threads);
  }

  void add_shares(const Json& workers) {
    for (std::size_t i = 0; i < workers.size(); ++i) {
      if (i == workers_.size()) {
        workers_.push_back(workers[i]);
        continue;
      }
      for (const char* count : {"launches", "images"})
        workers_[i][count] = workers_[i][count].get<long>() + workers[i][count].get<long>();
    }
  }

  void give_up(const Postponed& file) {
    FileRecord record(file.input);
    delivery_.locate(record);
    record.error = (file.gpu_error.empty() ? lack_of_memory(file.input.path, file.extent,
                                                            job_.settings, wanted_.cpu_threads())
                                           : io::FileError(file.input.path, file.gpu_error))
                       .what();
    manifest_.add(record);
    progress_.failed(record);
  }

  const BatchJob& job_;
  Inputs& inputs_;
  const long files_;
  const Placement wanted_;
  Manifest manifest_;
  Delivery delivery_;
  Progress progress_;
  Json workers_;
  const std::atomic<bool>& interrupted_ = interrupt_flag();
};

}  // namespace

BatchReport run_batch(const BatchJob& job) {
  job.placement_for(0);  // Refuses a misspelt device before the folders are walked.
  if (same_file(job.input, job.output))
    throw io::FileError(
        job.output,
        "the output folder must not be the input folder, or labels would become inputs");
  for (const fs::path& companion : job.settings.reading.companions())
    if (!fs::exists(companion)) throw io::FileError(companion, "no such file");
  Inputs inputs(job.input, job.output, job.shard);
  const Census census = inputs.count();
  if (!inputs.found_any())
    throw io::FileError(job.input, census.earlier_outputs > 0
                                       ? "holds no images, only label files of earlier runs"
                                       : "holds no images");
  std::error_code error;
  if (fs::create_directories(job.output, error); error)
    throw io::FileError(job.output, error.message());
  constexpr double kPixelsPerByte = 4;  // Typical of JPEG.
  const double pixels = census.bytes * kPixelsPerByte * double(job.settings.scales.size());
  return Batch(job, inputs, census, job.placement_for(pixels)).run();
}

}  // namespace felzen::jobs
