#include "host/jobs/batch/pass.hpp"

#include <algorithm>
#include <utility>

#include "host/jobs/batch/revision.hpp"
#include "host/jobs/memory.hpp"
#include "host/jobs/pipeline/pipeline.hpp"

namespace felzen::jobs {

Pass::Pass(Context context, const Placement& wanted, int files_at_once)
    : context_(context),
      settings_(context.job.settings),
      files_at_once_(files_at_once),
      workers_(settings_, wanted, files_at_once) {}

std::vector<Postponed> Pass::run(const NextFile& next, long files) {
  // Files travel in groups. A GPU wants megapixels per launch; on the CPU, groups only spare the
  // pipeline's overhead.
  using Group = std::vector<InputFile>;
  const std::uintmax_t most_bytes = workers_.on_gpu() ? 1 << 20 : 32 << 10;
  const std::size_t most_files = std::clamp<long>(files / (4 * files_at_once_), 1, 256);
  const auto next_group = [&] {
    auto group = std::make_shared<Group>();
    for (std::uintmax_t bytes = 0; bytes < most_bytes && group->size() < most_files;) {
      std::optional<InputFile> input = context_.stop ? std::nullopt : next();
      if (!input) break;
      bytes += input->bytes();
      group->push_back(std::move(*input));
    }
    return group->empty() ? nullptr : group;
  };
  // A file that is alone may try its luck with swap. CUDA's own mappings must not be made to fail.
  std::optional<MemoryCeiling> ceiling;
  if (files_at_once_ > 1 && !workers_.on_gpu()) ceiling.emplace(files_at_once_);
  Pipeline<Group>(next_group)
      .in_parallel([&](const Group& group) { process(group); })
      .run(files_at_once_, 2 * files_at_once_, std::chrono::milliseconds(100),
           [&] { context_.listener.show(); });
  return std::exchange(postponed_, {});
}

void Pass::process(std::span<const InputFile> group) {
  constexpr std::int64_t kPixelsPerLaunch = std::int64_t{4} << 20;
  std::vector<Task> launch;
  std::int64_t pixels = 0;
  for (const InputFile& input : group) {
    if (context_.stop) break;
    Task task{FileRecord(input)};
    attempt(task, [&] {
      if (!prepare(task)) return;
      pixels += task.image.view.pixels();
      launch.push_back(std::move(task));
    });
    if (pixels < kPixelsPerLaunch) continue;
    segment_and_write(launch);
    launch.clear();
    pixels = 0;
  }
  segment_and_write(launch);
}

// Decodes the image, and returns whether it has to be segmented.
bool Pass::prepare(Task& task) {
  FileRecord& record = task.record;
  context_.delivery.locate(record);
  if (!record.input.error.empty()) throw io::FileError(record.input.path, record.input.error);
  const std::optional<Entry> earlier =
      context_.job.resume ? context_.manifest.vouching_for(record) : std::nullopt;
  if (!earlier || earlier->revision < kLabelRevision) {
    context_.delivery.check(record);
    const Stopwatch watch;
    task.image = settings_.read(record.input.path);
    context_.listener.timed("decode", watch.ms());
    task.made_before = earlier.has_value();
    if (!earlier || may_differ_since(earlier->revision, context_.job, task.image)) return true;
  }
  context_.manifest.confirm(*earlier, record);
  context_.listener.skipped();
  return false;
}

void Pass::segment_and_write(std::span<Task> launch) {
  if (launch.size() > 1) {
    try {
      run_launch(launch);
      return;
    } catch (const InvalidInput&) {    // NOLINT(bugprone-empty-catch): alone, the bad one shows.
    } catch (const OutOfMemory&) {     // NOLINT(bugprone-empty-catch): alone, they may fit.
    } catch (const std::bad_alloc&) {  // NOLINT(bugprone-empty-catch)
    }
  }
  for (Task& task : launch) attempt(task, [&] { run_launch({&task, 1}); });
}

void Pass::run_launch(std::span<Task> launch) {
  const std::size_t variants = settings_.variants.size();
  std::vector<ImageView> images;
  std::size_t pixels = 0;
  for (const Task& task : launch) pixels += images.emplace_back(task.image.to_segment()).pixels();
  const auto storage = label_buffers_.borrow(workers_.on_gpu() ? Space::pinned : Space::host);
  std::int32_t* next = storage->reserve(pixels * variants);
  std::vector<LabelView> labels;
  for (std::size_t i = 0; i < images.size() * variants; ++i) {
    labels.push_back({next, images[i / variants].width, images[i / variants].height});
    next += labels.back().pixels();
  }
  const Stopwatch watch;
  const VariantResults all = workers_.segment(images, labels, !context_.job.suffixes.tree.empty());
  const double ms_each = watch.ms() / double(launch.size());
  for (std::size_t i = 0; i < launch.size(); ++i) {
    attempt(launch[i], [&] {
      context_.listener.timed("segment", ms_each);
      const auto own = [&](const auto& list) {
        return std::span(list).subspan(i * variants, variants);
      };
      write(launch[i].record,
            {launch[i].record.input.relative, launch[i].image, settings_.variants, own(labels),
             own(all.results), own(all.trees)},
            launch[i].made_before);
    });
  }
}

// The labels are on the host by now, where this thread is free to make the tables.
void Pass::write(FileRecord& record, const Segmented& segmented, bool made_before) {
  const Stopwatch watch;
  record.width = segmented.image.view.width;
  record.height = segmented.image.view.height;
  record.results.assign_range(segmented.results);
  const auto writer = writers_.borrow(Placement{Device::cpu(), 1});
  const bool changed = context_.delivery.deliver(record, segmented, *writer, made_before);
  context_.listener.timed("write", watch.ms());
  if (changed || !made_before)
    context_.listener.segmented(record);
  else
    context_.listener.skipped();
}

// A device or a manifest that fails would fail every later file, so only those end the run.
void Pass::attempt(Task& task, const std::function<void()>& step) {
  FileRecord& record = task.record;
  try {
    step();
  } catch (const DeviceError&) {
    throw;
  } catch (const ManifestError&) {
    throw;
  } catch (const io::NoMemoryForFile& error) {
    postpone(task, error.extent());
  } catch (const OutOfMemory& error) {
    postpone(task, {}, workers_.on_gpu() ? error.what() : "");
  } catch (const std::bad_alloc&) {
    postpone(task, {});
  } catch (const io::FileError& error) {
    fail(record, error);
  } catch (const std::exception& error) {
    fail(record, io::FileError(record.input.path, error.what()));
  }
}

void Pass::fail(FileRecord& record, const io::FileError& error) {
  record.error = error.what();
  context_.manifest.add(record);
  context_.listener.failed(record);
}

void Pass::postpone(Task& task, io::Extent extent, std::string gpu_error) {
  if (task.image.pixels) extent.shape = task.image.view;
  task.image = {};
  const std::scoped_lock lock(mutex_);
  postponed_.push_back({task.record.input, extent, std::move(gpu_error)});
}

}  // namespace felzen::jobs
