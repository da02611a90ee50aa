#include "host/jobs/batch/batch.hpp"

#include <fmt/format.h>

#include "host/jobs/batch/runner.hpp"
#include "host/jobs/pipeline/interrupt.hpp"

namespace felzen::jobs {

BatchReport run_batch(const BatchJob& job) {
  job.placement_for(0);  // Refuses a misspelt device before the folders are walked.
  for (const std::filesystem::path& companion : job.settings.reading.companions())
    if (!std::filesystem::exists(companion)) throw io::FileError(companion, "no such file");
  Outputs example = job.suffixes;
  for (std::filesystem::path* name : example.names())
    if (!name->empty()) *name = "image" + name->string();
  example.check(job.settings.variants);
  Inputs inputs(job);
  const Census census = inputs.count();
  constexpr double kPixelsPerByte = 4;  // Typical of JPEG.
  const double pixels = census.bytes * kPixelsPerByte * double(job.settings.variants.size());
  const std::string manifest = job.shard.count == 1 ? "manifest.jsonl"
                                                    : fmt::format("manifest.{}-of-{}.jsonl",
                                                                  job.shard.index, job.shard.count);
  const Placement placement = job.placement_for(pixels);
  const std::atomic<bool>& interrupted = interrupt_flag();
  Progress progress(census);
  Runner runner(job, inputs, manifest, placement, progress, interrupted);
  runner.run([&] { return inputs.next(); }, census.files);
  return progress.finish(interrupted, runner.release());
}

}  // namespace felzen::jobs
