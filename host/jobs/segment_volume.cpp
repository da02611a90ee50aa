#include "host/jobs/segment_volume.hpp"

#include "host/base/stopwatch.hpp"
#include "host/io/file_error.hpp"
#include "host/io/volumes/volume.hpp"
#include "host/io/write_picture.hpp"
#include "host/jobs/outputs/tables.hpp"
#include "host/jobs/outputs/writer.hpp"

namespace felzen::jobs {
namespace {

void check(const SegmentJob& job, const VolumeSettings& settings) {
  io::check_axes(settings.axes);
  if (!settings.spacing.empty() && settings.spacing.size() != 3)
    throw InvalidInput("--spacing takes three numbers");
  Outputs others = job.outputs;
  if (!(others.polygons.empty() && others.coco.empty() && others.tree.empty() &&
        others.boxes.empty()) ||
      others.contact_sheet || job.show)
    throw InvalidInput("a volume gives only labels, --stats, --adjacency and --preview");
  if (job.settings.reading.markers || job.settings.reading.channel_axis || job.memory)
    throw InvalidInput("--markers, --channel-axis and --memory are for images, not for volumes");
  if (!others.labels.empty()) io::check_volume_format(std::exchange(others.labels, {}));
  others.check(job.settings.variants);
  check_destinations(job.outputs.files(job.settings.variants),
                     job.settings.reading.files_read_with(job.input));
}

io::Image middle_slice(const io::Volume& volume) {
  io::Image slice{volume.slices.view};
  ImageView& view = slice.view;
  view.strides = view.actual_strides();
  view.height /= volume.depth;
  const std::ptrdiff_t top = std::ptrdiff_t{view.height} * (volume.depth / 2);
  view.data = static_cast<const std::uint8_t*>(view.data) + top * view.strides->row;
  if (view.mask.data) view.mask.data += top * view.width;
  return slice;
}

void stage(const Outputs& named, const io::Volume& volume, const ConstLabelView& labels,
           int threads, io::StagedFiles& staged) {
  if (!named.labels.empty())
    io::write_volume_labels(staged.emplace_back(named.labels), labels, volume);
  if (!named.stats.empty())
    stage_table(named.stats, volume_statistics(volume.view(), labels, threads), staged);
  if (!named.adjacency.empty())
    stage_table(named.adjacency, volume_adjacency(labels, volume.depth, threads), staged);
  if (named.preview.empty()) return;
  const io::Image slice = middle_slice(volume);
  const ConstLabelView own{labels.data + slice.view.pixels() * (volume.depth / 2), labels.width,
                           slice.view.height};
  OutputWriter writer({Device::cpu(), threads});
  io::stage(
      named.preview,
      io::encode_picture(named.preview, writer.draw(named, slice, own), own.width, own.height),
      staged);
}

}  // namespace

SegmentReport segment_volume(const SegmentJob& job, const VolumeSettings& settings) {
  job.placement_for(0);  // Refuses a misspelt device before the file is read.
  check(job, settings);
  Stopwatch watch;
  io::Volume volume = io::read_volume(job.input, settings.axes, job.settings.reading);
  volume.slices = job.settings.ranged(volume.slices, job.input);
  if (!settings.spacing.empty()) {
    const auto along = [&](char axis) { return settings.spacing[volume.axes.find(axis)]; };
    volume.spacing = {along('z'), along('y'), along('x')};
  }
  VolumeView view = volume.view();
  view.slices = volume.slices.to_segment();
  Times times{watch.lap()};

  const Placement placement = job.placement_for(double(view.slices.pixels()));
  VolumeSegmenter segmenter(placement);
  const Buffer<std::int32_t> storage(view.slices.pixels());
  const LabelView labels{storage.data(), view.slices.width, view.slices.height};
  io::StagedFiles staged;
  std::vector<int> counts;
  std::string warning;
  for (std::size_t i = 0; i < job.settings.variants.size(); ++i) {
    const Options& options = job.settings.variants[i].options;
    const Result result = segmenter.segment(view, options, settings.neighbours, labels);
    times.segment += watch.lap();
    counts.push_back(result.segments);
    warning = result.warning;
    if (job.verify) {
      std::vector<std::int32_t> expected(labels.pixels());
      VolumeSegmenter({Device::cpu(), 1})
          .segment(view, options, settings.neighbours,
                   {expected.data(), labels.width, labels.height});
      if (!std::equal(expected.begin(), expected.end(), labels.data))
        throw io::FileError(job.input, segmenter.device().name() + " differs from one CPU thread");
      watch.lap();
    }
    stage(job.outputs.for_variant(job.settings.variants, i), volume, labels, placement.threads,
          staged);
    times.encode += watch.lap();
  }
  for (io::AtomicFile& file : staged) file.commit();
  return describe_run(job, {labels.width, labels.height / volume.depth, volume.depth}, counts,
                      warning, segmenter.device(), times);
}

}  // namespace felzen::jobs
