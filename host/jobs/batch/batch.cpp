#include "host/jobs/batch/batch.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>

#include "host/api/recycler.hpp"
#include "host/io/file_error.hpp"
#include "host/jobs/batch/manifest.hpp"
#include "host/jobs/batch/workers.hpp"
#include "host/jobs/pipeline/interrupt.hpp"
#include "host/jobs/pipeline/latencies.hpp"
#include "host/jobs/pipeline/pipeline.hpp"
#include "host/jobs/pipeline/status_line.hpp"

namespace felzen::jobs {
namespace {

namespace fs = std::filesystem;

/// Files that travel together, so that small ones share a launch.
struct Group {
  std::vector<FileRecord> records;
  std::string lines;
};

struct Decoded {
  FileRecord* record;
  io::Image image;
};

class Batch {
 public:
  Batch(const BatchJob& job, Inputs& inputs, Census census, const Placement& wanted)
      : job_(job),
        inputs_(inputs),
        total_(census.files),
        threads_(wanted.cpu_threads()),
        workers_(job.settings, wanted, census.files),
        manifest_(job.output, job.shard, job.settings) {}

  BatchReport run() {
    Pipeline<Group>([&] { return next_group(); })
        .in_parallel([&](Group& group) { process(group); })
        .in_order([&](Group& group) { manifest_.append(group.lines); })
        .run(threads_, 16 * threads_, std::chrono::milliseconds(100), [&] { show_progress(); });
    const double seconds = watch_.ms() / 1000;
    status_.say(fmt::format("{} segmented, {} already done, {} failed{} in {:.1f} s", done_.load(),
                            skipped_.load(), failed_.load(), interrupted_ ? ", interrupted" : "",
                            seconds));
    const Json json = {{"files", total_},
                       {"segmented", done_.load()},
                       {"skipped", skipped_.load()},
                       {"failed", failed_.load()},
                       {"seconds", rounded_ms(seconds)},
                       {"images_per_second", rounded_ms(double(done_) / seconds)},
                       {"workers", workers_.to_json()},
                       {"ms", latencies_.to_json()}};
    return {failed_, interrupted_, to_line(json)};
  }

 private:
  std::shared_ptr<Group> next_group() {
    // A GPU wants megapixels per launch. On the CPU, groups only spare the pipeline's overhead.
    const std::uintmax_t most_bytes = workers_.on_gpu() ? 1 << 20 : 32 << 10;
    const std::size_t most_files = std::clamp<long>(total_ / (4 * threads_), 1, 256);
    auto group = std::make_shared<Group>();
    for (std::uintmax_t bytes = 0; bytes < most_bytes && group->records.size() < most_files;) {
      std::optional<InputFile> input = interrupted_ ? std::nullopt : inputs_.next();
      if (!input) break;
      bytes += input->bytes();
      group->records.push_back({std::move(*input)});
    }
    return group->records.empty() ? nullptr : group;
  }

  Outputs outputs_of(const FileRecord& record, std::size_t scale) const {
    Outputs outputs = job_.suffixes;
    for (fs::path* name : {&outputs.labels, &outputs.stats, &outputs.adjacency})
      if (!name->empty()) *name = (job_.output / record.input.relative).concat(name->native());
    return outputs.for_scale(job_.settings, scale);
  }

  // A device that fails would fail every later file, so that alone ends the run.
  template <class Step>
  static void attempt(FileRecord& record, const Step& step) {
    try {
      step();
    } catch (const DeviceError&) {
      throw;
    } catch (const io::FileError& error) {
      record.error = error.what();
    } catch (const std::exception& error) {
      record.error = io::FileError(record.input.path, error.what()).what();
    }
  }

  void process(Group& group) {
    constexpr std::int64_t kPixelsPerLaunch = std::int64_t{4} << 20;
    std::vector<Decoded> launch;
    std::int64_t pixels = 0;
    std::vector<FileRecord*> attempted;
    for (FileRecord& record : group.records) {
      if (interrupted_) break;
      if (already_done(record)) continue;
      attempted.push_back(&record);
      attempt(record, [&] {
        launch.push_back({&record, decode(record)});
        pixels += launch.back().image.view.pixels();
      });
      if (pixels < kPixelsPerLaunch) continue;
      segment_and_write(launch);
      launch.clear();
      pixels = 0;
    }
    if (!launch.empty()) segment_and_write(launch);
    for (const FileRecord* record : attempted) {
      announce(*record);
      group.lines += manifest_.line_for(*record);
    }
  }

  bool already_done(FileRecord& record) {
    record.input_state = input_state(record.input.path);
    for (std::size_t scale = 0; scale < job_.settings.scales.size(); ++scale)
      std::ranges::copy(outputs_of(record, scale).files(), std::back_inserter(record.outputs));
    const bool done = manifest_.vouches_for(record);
    skipped_ += done;
    return done;
  }

  io::Image decode(const FileRecord& record) {
    if (!record.input.error.empty()) throw io::FileError(record.input.path, record.input.error);
    const std::vector<fs::path> companions = job_.settings.reading.companions();
    for (const fs::path& output : record.outputs) {
      std::error_code ignored;
      const auto is_output = [&](const fs::path& input) {
        return fs::equivalent(output, input, ignored);
      };
      if (inputs_.may_hold(output) || is_output(record.input.path) ||
          std::ranges::any_of(companions, is_output))
        throw io::FileError(output, "an output must not replace an input");
    }
    const Stopwatch watch;
    io::Image image = job_.settings.read(record.input.path);
    latencies_.add("decode", watch.ms());
    return image;
  }

  void segment_and_write(std::span<Decoded> launch) {
    if (launch.size() > 1) {
      try {
        run_launch(launch);
        return;
      } catch (const InvalidInput&) {  // NOLINT(bugprone-empty-catch): alone, the bad one shows.
      } catch (const OutOfMemory&) {   // NOLINT(bugprone-empty-catch): alone, they may fit.
      }
    }
    for (Decoded& file : launch) attempt(*file.record, [&] { run_launch({&file, 1}); });
  }

  void run_launch(std::span<Decoded> launch) {
    const std::size_t scales = job_.settings.scales.size();
    std::vector<ImageView> images;
    std::size_t pixels = 0;
    for (const Decoded& file : launch) pixels += images.emplace_back(file.image.view).pixels();
    const auto storage = label_buffers_.borrow(workers_.on_gpu() ? Space::pinned : Space::host);
    std::int32_t* next = storage->reserve(pixels * scales);
    std::vector<LabelView> labels;
    for (std::size_t i = 0; i < images.size() * scales; ++i) {
      labels.push_back({next, images[i / scales].width, images[i / scales].height});
      next += labels.back().pixels();
    }
    const Stopwatch watch;
    const std::vector<Result> results = workers_.segment(images, labels);
    const double ms_each = watch.ms() / double(launch.size());
    for (std::size_t i = 0; i < launch.size(); ++i) {
      latencies_.add("segment", ms_each);
      FileRecord& record = *launch[i].record;
      record.width = images[i].width;
      record.height = images[i].height;
      record.results.assign(&results[i * scales], &results[i * scales] + scales);
      attempt(record, [&] { write(launch[i], &labels[i * scales]); });
    }
  }

  // The labels are on the host by now, where this thread is free to make the tables.
  void write(const Decoded& file, const LabelView* labels) {
    const Stopwatch watch;
    fs::create_directories(file.record->outputs.front().parent_path());
    const auto writer = writers_.borrow(Placement{Device::cpu(), 1});
    for (std::size_t scale = 0; scale < job_.settings.scales.size(); ++scale)
      writer->write(outputs_of(*file.record, scale), file.image, labels[scale]);
    latencies_.add("write", watch.ms());
  }

  void announce(const FileRecord& record) {
    if (record.error.empty()) {
      ++done_;
      const std::string& warning = record.results.back().warning;
      if (!warning.empty())
        status_.say(fmt::format("felzen: warning: {}: {}", record.input.path.string(), warning));
      return;
    }
    ++failed_;
    std::error_code ignored;
    const bool stale = fs::exists(record.outputs.front(), ignored);
    status_.say("felzen: " + record.error +
                (stale ? " (what is in its output's place is not its result)" : ""));
  }

  void show_progress() {
    const long finished = done_ + skipped_ + failed_;
    const double rate = double(done_ + failed_) / (watch_.ms() / 1000);
    const long left = rate > 0 ? long(double(std::max(total_ - finished, 0L)) / rate) : 0;
    status_.update(fmt::format("{}/{} files, {:.1f}/s, {}:{:02}:{:02} left", finished, total_, rate,
                               left / 3600, left / 60 % 60, left % 60),
                   double(finished) / double(std::max(total_, 1L)));
  }

  const BatchJob& job_;
  Inputs& inputs_;
  const long total_;
  const int threads_;
  Workers workers_;
  Manifest manifest_;
  Recycler<Buffer<std::int32_t>> label_buffers_;
  Recycler<OutputWriter> writers_;

  const std::atomic<bool>& interrupted_ = interrupt_flag();
  std::atomic<long> done_ = 0;
  std::atomic<long> skipped_ = 0;
  std::atomic<long> failed_ = 0;
  Latencies latencies_;
  StatusLine status_;
  Stopwatch watch_;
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
  if (!inputs.found_any()) throw io::FileError(job.input, "holds no images");
  std::error_code error;
  if (fs::create_directories(job.output, error); error)
    throw io::FileError(job.output, error.message());
  constexpr double kPixelsPerByte = 4;  // Typical of JPEG.
  const double pixels = census.bytes * kPixelsPerByte * double(job.settings.scales.size());
  return Batch(job, inputs, census, job.placement_for(pixels)).run();
}

}  // namespace felzen::jobs
