#include "host/jobs/large/segment_large.hpp"

#include <fmt/format.h>

#include <felzen/large.hpp>
#include <felzen/limits.hpp>
#include <felzen/memory.hpp>

#include "host/io/label_stream.hpp"
#include "host/io/rasters/row_reader.hpp"
#include "host/io/write_labels.hpp"
#include "host/io/write_layer.hpp"
#include "host/jobs/large/pooled_tables.hpp"
#include "host/jobs/memory.hpp"
#include "host/jobs/memory_need.hpp"
#include "host/jobs/outputs/tables.hpp"
#include "host/jobs/pipeline/interrupt.hpp"
#include "host/jobs/pipeline/status_line.hpp"

namespace felzen::jobs {
namespace {

namespace fs = std::filesystem;

constexpr int kRows = io::LabelStream::kRows;

/// Why the job cannot go by strips, or nothing.
std::string obstacle(const SegmentJob& job, const ImageView& shape) {
  const Outputs& outputs = job.outputs;
  if (!job.settings.is_plain_fh()) return "takes FH only, without merging";
  if (!(outputs.preview.empty() && outputs.coco.empty() && outputs.tree.empty() &&
        outputs.boxes.empty()) ||
      outputs.simplify > 0 || job.show || job.verify ||
      (!outputs.labels.empty() && io::label_format(outputs.labels) == io::LabelFormat::png))
    return "gives only .tif or .npy labels, --stats, --adjacency and unsimplified --polygons";
  const auto is_fixed = [](const ValueRange& range) {
    return range.kind == ValueRange::Kind::given;
  };
  const bool has_range = job.settings.band_ranges.empty()
                             ? is_fixed(shape.range) ||
                                   (shape.type == SampleType::u8 && !shape.range.follows_samples())
                             : std::ranges::all_of(job.settings.band_ranges, is_fixed);
  return has_range ? "" : "needs the values of black and white, as --range LO:HI";
}

class LargeJob {
 public:
  LargeJob(const SegmentJob& job, io::RowReader reader, const io::Image& first_row,
           std::size_t memory)
      : job_(job), reader_(std::move(reader)), place_(first_row.georeferencing), memory_(memory) {
    shape_ = first_row.to_segment();
    shape_.height = reader_.height;
    channels_ = first_row.view.colour_channels();
  }

  SegmentReport run() {
    Stopwatch watch;
    std::vector<int> counts(job_.settings.variants.size());
    for (std::size_t i = 0; i < counts.size(); ++i)
      counts[i] = segment(job_.settings.variants[i].options,
                          job_.outputs.for_variant(job_.settings.variants, i));
    for (io::AtomicFile& file : staged_) file.commit();
    return describe_run(job_, {shape_.width, shape_.height}, counts, "", Device::cpu(),
                        {decode_ms_, watch.ms() - decode_ms_ - encode_ms_, encode_ms_});
  }

 private:
  io::Image read(int top, int rows) {
    return job_.settings.ranged(reader_.read({top, rows}), job_.input);
  }

  void report(const char* stage, double done) {
    if (interrupted_) throw Interrupted();
    status_.update(fmt::format("{} {:.0f}%", stage, 100 * done), done);
  }

  std::string scratch_folder() const {
    if (!job_.scratch.empty()) return job_.scratch;
    const std::vector<fs::path> files = job_.outputs.files(job_.settings.variants);
    return files.empty() ? fs::path(".") : fs::absolute(files[0]).parent_path();
  }

  int segment(const Options& options, const Outputs& named) {
    io::Image strip;
    const auto read_strip = [&](int top, int rows) {
      const Stopwatch watch;
      strip = {};
      strip = read(top, rows);
      decode_ms_ += watch.ms();
      return strip.to_segment();
    };
    LargeSegmentation labels({shape_, read_strip}, options,
                             {.memory = memory_,
                              .scratch_folder = scratch_folder(),
                              .threads = threads_,
                              .progress = std::bind_front(&LargeJob::report, this)});
    strip = {};
    const Stopwatch watch;
    if (!named.labels.empty()) write_labels(labels, named.labels);
    if (!(named.stats.empty() && named.adjacency.empty() && named.polygons.empty()))
      write_measures(labels, options.start_label, named);
    encode_ms_ += watch.ms();
    return labels.segments();
  }

  ConstLabelView read_labels(LargeSegmentation& labels, int top, int end, const char* stage) {
    report(stage, double(top) / shape_.height);
    const LabelView view{room_.reserve(std::size_t{kRows + 1} * shape_.width), shape_.width,
                         std::min(end, shape_.height) - top};
    labels.read(top, view);
    return view;
  }

  void write_labels(LargeSegmentation& labels, const fs::path& path) {
    io::LabelStream stream(staged_.emplace_back(path), shape_.width, shape_.height, place_.get());
    for (int top = 0; top < shape_.height; top += kRows)
      stream.add(read_labels(labels, top, top + kRows, "writing labels"));
  }

  void write_measures(LargeSegmentation& labels, int start_label, const Outputs& named) {
    const bool with_borders = !named.adjacency.empty();
    const double needed =
        1.2 * (double(labels.bytes()) +
               PooledTables::bytes_needed(labels.segments(), channels_, with_borders));
    if (needed > double(memory_))
      throw OutOfMemory(
          fmt::format("not enough memory: its tables need about {:.1f} GB", needed / 1e9 + 0.05),
          std::size_t(needed));
    PooledTables tables(labels.segments(), start_label, channels_, with_borders, threads_);
    for (int top = 0; top < shape_.height; top += kRows) {
      const int first = std::max(top - 1, 0);
      const ConstLabelView rows = read_labels(labels, first, top + kRows, "measuring");
      tables.add(read(first, rows.height).view, rows, top);
    }
    tables.finish();
    if (!named.stats.empty()) stage_table(named.stats, tables.regions, staged_);
    if (with_borders) stage_table(named.adjacency, tables.borders, staged_);
    if (named.polygons.empty()) return;

    PolygonStream stream;
    Polygons ended;
    int top = 0;
    const auto next = [&]() -> const Polygons* {
      if (top == shape_.height) return nullptr;
      const ConstLabelView rows = read_labels(labels, top, top + kRows, "tracing polygons");
      top += rows.height;
      return &(ended = stream.add(rows, top == shape_.height));
    };
    stage_polygons(named.polygons, next, tables.regions, place_.get(), staged_);
  }

  const SegmentJob& job_;
  io::RowReader reader_;
  std::shared_ptr<const io::GeoTags> place_;
  std::size_t memory_;
  ImageView shape_;
  int channels_;
  const int threads_ = job_.placement_for(0).threads;
  const std::atomic<bool>& interrupted_ = interrupt_flag();
  StatusLine status_;
  io::StagedFiles staged_;
  Buffer<std::int32_t> room_;
  double decode_ms_ = 0;
  double encode_ms_ = 0;
};

}  // namespace

std::optional<SegmentReport> segment_if_large(const SegmentJob& job) {
  std::optional<io::RowReader> reader = io::open_rows(job.input, job.settings.reading);
  if (!reader) return {};
  const std::size_t memory = job.memory.value_or(free_memory().value_or(SIZE_MAX) / 8 * 7);
  const int threads = job.placement_for(0).cpu_threads();
  const auto fits = [&](const ImageView& shape) {
    return shape.pixels() <= kMaxPixels &&
           most_bytes_needed({shape}, job.settings, threads) <= double(memory);
  };
  if (fits({nullptr, reader->width, reader->height, reader->most_bytes_per_pixel})) return {};
  const io::Image first_row = job.settings.ranged(reader->read({0, 1}), job.input, false);
  ImageView shape = first_row.view;
  shape.height = reader->height;
  if (const std::string cause = obstacle(job, shape); !cause.empty()) {
    if (!job.memory && shape.pixels() <= kMaxPixels) return {};
    throw io::FileError(job.input,
                        fmt::format("{} x {} does not fit in memory, and reading it by strips {}",
                                    shape.width, shape.height, cause));
  }
  const io::Image segmented_row = job.settings.ranged(first_row, job.input);
  try {
    return LargeJob(job, std::move(*reader), segmented_row, memory).run();
  } catch (const OutOfMemory& error) {
    throw io::FileError(job.input, error.what() + std::string("; raise --memory"));
  } catch (const InvalidInput& error) {
    throw io::FileError(job.input, error.what());
  }
}

}  // namespace felzen::jobs
