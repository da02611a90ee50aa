#include "host/jobs/segment_file.hpp"

#include <fmt/format.h>

#include <algorithm>

#include <felzen/reference.hpp>
#include <felzen/segmenter.hpp>

#include <felzen/memory.hpp>
#include "host/base/stopwatch.hpp"
#include "host/io/file_error.hpp"
#include "host/jobs/explore.hpp"
#include "host/jobs/large/segment_large.hpp"
#include "host/jobs/memory.hpp"
#include "host/jobs/memory_need.hpp"
#include "host/jobs/outputs/writer.hpp"

namespace felzen::jobs {
namespace {

/// An image's labels in every variant.
struct Labelling : VariantResults {
  Buffer<std::int32_t> storage;
  std::vector<LabelView> views;
  Placement placement;
};

Labelling try_to_label(const SegmentJob& job, const ImageView& image, const Placement& placement) {
  Labelling labelling;
  labelling.placement = placement;
  labelling.placement.threads = affordable_threads(placement.cpu_threads());
  const std::span<const Variant> variants = job.settings.variants;
  std::int32_t* const labels = labelling.storage.reserve(image.pixels() * variants.size());
  for (std::size_t i = 0; i < variants.size(); ++i)
    labelling.views.push_back({labels + i * image.pixels(), image.width, image.height});
  try {
    Segmenter segmenter(job.settings.first(), labelling.placement);
    static_cast<VariantResults&>(labelling) = segment_variants(
        segmenter, {&image, 1}, labelling.views, variants, !job.outputs.tree.empty());
    labelling.placement.device = segmenter.device();
  } catch (const InvalidInput& error) {
    throw io::FileError(job.input, error.what());
  }
  return labelling;
}

// Each thread has a workspace of its own, so one alone may fit where several do not.
Labelling label(const SegmentJob& job, const ImageView& image, const Placement& placement) {
  try {
    return try_to_label(job, image, placement);
  } catch (const OutOfMemory&) {
    if (placement.device != Device::cpu() || placement.cpu_threads() == 1) throw;
    return try_to_label(job, image, {placement.device, 1});
  }
}

// The CPU needs far less memory, so `auto` turns to it when the GPU has too little.
Labelling label_on_best_device(const SegmentJob& job, const ImageView& image) {
  const Placement placement = job.placement_for(double(image.pixels()));
  try {
    return label(job, image, placement);
  } catch (const OutOfMemory&) {
    if (placement.device.kind != Device::Kind::automatic) throw;
    return label(job, image, {Device::cpu(), placement.threads});
  }
}

// The other methods, and merging, have no second implementation.
std::vector<std::int32_t> expected_labels(const SegmentJob& job, const ImageView& image,
                                          const Labelling& labelling) {
  std::vector<std::int32_t> expected;
  if (!job.settings.is_plain_fh()) {
    const Labelling serial = label(job, image, {Device::cpu(), 1});
    return {serial.storage.data(), serial.storage.data() + image.pixels() * serial.views.size()};
  }
  for (const Variant& variant : job.settings.variants)
    expected.append_range(reference::segment(image, labelling.results[0].range, variant.options));
  return expected;
}

void verify(const SegmentJob& job, const ImageView& image, const Labelling& labelling) {
  const std::vector<std::int32_t> expected = expected_labels(job, image, labelling);
  const auto differing =
      std::mismatch(expected.begin(), expected.end(), labelling.storage.data()).first;
  if (differing == expected.end()) return;
  const std::int64_t pixel = (differing - expected.begin()) % image.pixels();
  throw io::FileError(job.input, fmt::format("{} differs from the reference at x = {}, y = {}",
                                             labelling.placement.device.name(), pixel % image.width,
                                             pixel / image.width));
}

void write_outputs(const SegmentJob& job, const io::Image& image, const Labelling& labelling) {
  io::StagedFiles staged;
  OutputWriter(labelling.placement)
      .stage(job.outputs,
             {job.input.filename(), image, job.settings.variants, labelling.views,
              labelling.results, labelling.trees},
             staged);
  for (io::AtomicFile& file : staged) file.commit();
}

SegmentReport run(SegmentJob& job, io::Extent& extent) {
  Stopwatch watch;
  const auto admit = [&job](const io::Extent& found) {
    const int threads = job.placement_for(0).cpu_threads();
    if (most_bytes_needed(found, job.settings, threads) > double(job.memory.value_or(SIZE_MAX)))
      throw io::FileError(job.input,
                          "may not fit in --memory, and cannot be read by strips; convert it, and "
                          "any mask, to a tiled TIFF");
  };
  job.settings.reading.admit = admit;
  const io::Image image = job.settings.read(job.input);
  extent.shape = image.view;
  admit(extent);
  if (job.settings.reading.channel_axis && !image.axes_unnamed)
    throw InvalidInput(
        "--channel-axis is for .npy arrays of three or four axes; leave it out for " +
        job.input.string());
  const double decode_ms = watch.lap();
  if (Options& options = job.settings.variants[0].options; job.show) {
    options = explore(image, options, job.outputs, job.placement_for(HUGE_VAL));
    watch.lap();
  }
  const Labelling labelling = label_on_best_device(job, image.to_segment());
  const double segment_ms = watch.lap();
  if (job.verify) verify(job, image.to_segment(), labelling);
  watch.lap();
  write_outputs(job, image, labelling);
  const double encode_ms = watch.lap();

  std::vector<int> counts;
  std::string warning;
  for (const Result& result : labelling.results) {
    counts.push_back(result.segments);
    if (!result.warning.empty()) warning = result.warning;
  }
  return describe_run(job, {image.view.width, image.view.height}, counts, warning,
                      labelling.placement.device, {decode_ms, segment_ms, encode_ms});
}

}  // namespace

SegmentReport segment_file(SegmentJob job) {
  job.placement_for(0);  // Refuses a misspelt device before the file is read.
  job.outputs.check(job.settings.variants);
  if (job.show && job.settings.variants.size() > 1)
    throw InvalidInput("--show takes one value of each option, not a list");
  check_destinations(job.outputs.files(job.settings.variants),
                     job.settings.reading.files_read_with(job.input));
  if (std::optional<SegmentReport> report = segment_if_large(job)) return *report;
  io::Extent extent;
  const auto placement = [&] { return job.placement_for(double(extent.shape.pixels())); };
  try {
    return run(job, extent);
  } catch (const io::NoMemoryForFile& error) {
    if (extent.shape.pixels() == 0) extent = error.extent();
  } catch (const OutOfMemory&) {
    if (placement().device.kind == Device::Kind::cuda) throw;
  } catch (const std::bad_alloc&) {  // NOLINT(bugprone-empty-catch): reported below.
  }
  throw lack_of_memory(job.input, extent, job.settings, placement().cpu_threads());
}

}  // namespace felzen::jobs
