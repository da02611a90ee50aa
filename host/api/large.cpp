#include <felzen/large.hpp>

#include <felzen/limits.hpp>

#include "cuda/image/gaussian.hpp"
#include "cuda/primitives/renumbering.hpp"
#include "host/api/scale.hpp"
#include "host/api/value_range.hpp"
#include "host/base/packed_rows.hpp"
#include "host/base/text.hpp"
#include "host/fh/large/component_labels.hpp"
#include "host/fh/large/stored_sweep.hpp"
#include "host/fh/large/strips.hpp"

namespace felzen {
namespace {

std::string in_gigabytes(double bytes) { return to_text(std::ceil(bytes / 1e8) / 10) + " GB"; }

OutOfMemory lack_of_memory(double bytes) {
  return {"not enough memory: this image needs about " + in_gigabytes(bytes), std::size_t(bytes)};
}

void check(const LargeImage& image, const Options& options, const LargeOptions& large) {
  options.validate();
  ImageView row = image.shape;
  row.height = std::min(row.height, 1);
  validate(row);
  if (!options.is_plain_fh()) throw InvalidInput("an image past memory takes plain FH only");
  if (image.shape.pixels() > kMaxLargePixels)
    throw InvalidInput("an image must have at most " + to_text(kMaxLargePixels) + " pixels");
  if (row.range.kind != ValueRange::Kind::given &&
      (row.range.follows_samples() || row.type != SampleType::u8))
    throw InvalidInput("an image past memory needs its range given, as in --range LO:HI");
  if (large.strip_rows < 0) throw InvalidInput("strip_rows must not be negative");
}

/// The rows that the tiles can see: the latest, below a few of those before.
class RowWindow {
 public:
  RowWindow(const ImageView& shape, int most_rows)
      : shape_(shape),
        samples_(shape.packed_strides().row * most_rows),
        mask_(std::size_t(shape.width) * most_rows) {
    shape_.height = 0;
    shape_.strides.reset();
    shape_.mask = {};
    shape_.data = samples_.data();
  }

  int offset() const { return offset_; }
  const ImageView& view() const { return shape_; }

  void advance(int kept, const ImageView& rows) {
    if (rows.width != shape_.width || rows.channels != shape_.channels ||
        rows.type != shape_.type || rows.memory != Memory::host || !rows.data)
      throw InvalidInput("the rows that were read do not have the image's shape");
    const std::size_t pitch = shape_.packed_strides().row;
    const std::size_t width = shape_.width;
    kept = std::min(kept, shape_.height);
    const int dropped = shape_.height - kept;
    std::memmove(samples_.data(), samples_.data() + dropped * pitch, kept * pitch);
    pack_rows(rows, samples_.data() + kept * pitch);
    if (shape_.mask.data)
      std::memmove(mask_.data(), mask_.data() + dropped * width, kept * width);
    else if (rows.mask.data)
      std::fill_n(mask_.data(), kept * width, 1);
    if (rows.mask.data) shape_.mask.data = mask_.data();
    if (rows.mask.data)
      pack_rows({.data = rows.mask.data,
                 .width = rows.width,
                 .height = rows.height,
                 .channels = 1,
                 .strides = rows.mask_strides()},
                mask_.data() + kept * width);
    else if (shape_.mask.data)
      std::fill_n(mask_.data() + kept * width, rows.pixels(), 1);
    offset_ += dropped;
    shape_.height = kept + rows.height;
  }

 private:
  ImageView shape_;
  int offset_ = 0;
  Buffer<u8> samples_;
  Buffer<u8> mask_;
};

}  // namespace

class LargeSegmentation::Impl {
 public:
  Impl(const LargeImage& image, const Options& options, const LargeOptions& large)
      : large_(large), shape_(image.shape), next_label_(options.start_label) {
    const MainRule rule{scale_of(options.k, options.convention)};
    large::EdgeStore edges(large.scratch_folder);
    check_scratch_space(options);
    merge_strips(image, options, rule, edges);
    {
      large::StoredSweep sweep(edges, nodes_.data(), working_memory(), executor_.pool());
      sweep.pass(rule, [&](double done) { report("merging", done); });
      if (options.min_size > 1)
        sweep.pass(SizeRule{u32(options.min_size)},
                   [&](double done) { report("small segments", done); });
    }
    segments_ = int(std::ranges::count_if(nodes_, &Node::is_root));
    labels_ = std::make_unique<large::ComponentLabels>(nodes_, executor_.pool());
  }

  int segments() const { return segments_; }
  std::size_t bytes() const { return nodes_.size_bytes(); }

  void read(int top, const LabelView& labels) {
    validate(labels);
    if (labels.memory != Memory::host || labels.width != shape_.width || top < 0 ||
        top > numbered_rows_ || labels.height > shape_.height - top)
      throw InvalidInput("labels are read as whole rows in host memory, from the top down");
    node_map_.read(u64(top) * shape_.width, std::span(labels.data, labels.pixels()));
    i32 fresh = 0;
    number_in_order(labels.data, labels.pixels(), {labels.data, &fresh, next_label_}, *labels_);
    next_label_ += fresh;
    numbered_rows_ = std::max(numbered_rows_, top + labels.height);
  }

 private:
  // A quarter of the memory serves first a strip and then a band. Of the rest, most is for nodes.
  std::size_t working_memory() const { return large_.memory / 4; }
  static constexpr double kShareOfNodes = 0.65;

  void report(const char* stage, double done) const {
    if (large_.progress) large_.progress(stage, done);
  }

  void check_scratch_space(const Options& options) const {
    const double needed = double(shape_.pixels()) * (4 + 1.5 * options.connectivity);
    if (const auto free = double(node_map_.free_bytes()); free < needed)
      throw Error("this image needs about " + in_gigabytes(needed) + " of scratch space, but " +
                  large_.scratch_folder + " has " + in_gigabytes(free));
  }

  int rows_at_once(const Options& options, const Blur& blur) const {
    constexpr double kMostPixels = 32 << 20;
    constexpr int kBlockRows = 256;  // Files' tiles are then decoded once.
    const double halo = 2 * (blur.radius + 1);
    const double samples =
        3. * double(shape_.packed_strides().pixel) + 4 * shape_.channels * (halo > 128);
    const double halo_bytes = halo * shape_.width * (samples + 5);
    const double row_bytes = shape_.width * (samples + 14 + 8. * options.connectivity);
    const double fitting = (double(working_memory()) - halo_bytes) / row_bytes;
    if (large_.strip_rows == 0 && fitting < 1)
      throw lack_of_memory(4 * (halo_bytes + 16 * row_bytes));
    int rows = int(std::min(fitting, std::max<double>(kMostPixels / shape_.width, kBlockRows)));
    if (rows > kBlockRows) rows -= rows % kBlockRows;
    rows = std::min(large_.strip_rows ? large_.strip_rows : rows, shape_.height);
    if (std::min<double>(rows + halo, shape_.height) * shape_.width > kMaxPixels)
      throw InvalidInput("the image is too wide for this sigma");
    return rows;
  }

  void merge_strips(const LargeImage& image, const Options& options, MainRule rule,
                    large::EdgeStore& edges) {
    Gaussian gaussian(executor_);
    const Blur blur = gaussian.prepare(options.sigma, options.convention);
    large::Strips strips(blur, options.connectivity / 2, rule, node_pages_, edges, node_map_,
                         executor_.pool());
    const int step = rows_at_once(options, blur);
    RowWindow window(shape_, std::min(step + 2 * strips.halo(), shape_.height));
    for (int top = 0, done = 0; top < shape_.height;) {
      report("reading", double(done) / shape_.height);
      const int count = std::min(step, shape_.height - top);
      const ImageView rows = image.read(top, count);
      if (rows.height != count) throw InvalidInput("other rows were read than were asked for");
      window.advance(2 * strips.halo(), rows);
      top += count;
      const int ready = top == shape_.height ? top : top - strips.halo();
      if (ready <= done) continue;
      strips.add(source_of(window), window.offset(), done - window.offset(),
                 ready - window.offset());
      done = ready;
      if (const double held = double(strips.nodes()) * sizeof(Node);
          held > kShareOfNodes * double(large_.memory))
        throw lack_of_memory(1.1 * held / kShareOfNodes * shape_.height / done);
    }
    nodes_ = {static_cast<Node*>(node_pages_.data()), strips.nodes()};
  }

  Source source_of(const RowWindow& window) {
    const std::span<const ImageView> views(&window.view(), 1);
    const Source source = *survey_.images(with_presumed_ranges(staging_.stage(views), views));
    Findings found = survey_[0];
    if (found.has_bad()) found.first_bad += u64(window.offset()) * shape_.width;
    checked_range(window.view(), found);
    return source;
  }

  LargeOptions large_;
  ImageView shape_;
  Executor executor_{{Device::cpu(), large_.threads}};
  ImageStaging staging_{executor_};
  Survey survey_{executor_};
  ScratchFile node_map_{large_.scratch_folder};
  HugePages node_pages_;
  std::span<Node> nodes_;
  std::unique_ptr<large::ComponentLabels> labels_;
  int segments_ = 0;
  int numbered_rows_ = 0;
  i32 next_label_;
};

LargeSegmentation::LargeSegmentation(const LargeImage& image, const Options& options,
                                     const LargeOptions& large) {
  check(image, options, large);
  impl_ = std::make_unique<Impl>(image, options, large);
}

LargeSegmentation::~LargeSegmentation() = default;
int LargeSegmentation::segments() const { return impl_->segments(); }
std::size_t LargeSegmentation::bytes() const { return impl_->bytes(); }
void LargeSegmentation::read(int top, const LabelView& host_labels) {
  impl_->read(top, host_labels);
}

}  // namespace felzen
