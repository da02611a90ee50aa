#include <felzen/volume.hpp>

#include <felzen/limits.hpp>

#include "cuda/methods/volume/voxel_graph.hpp"
#include "host/api/pipeline.hpp"
#include "host/api/scale.hpp"
#include "host/api/value_range.hpp"
#include "host/api/volume_depth.hpp"
#include "host/methods/supervoxels.hpp"

namespace felzen {
namespace {

void check(const VolumeView& volume, const Options& options, int neighbours) {
  options.validate();
  check_depth(volume.slices.height, volume.depth);
  const auto [least, greatest] = std::ranges::minmax(volume.spacing);
  if (!std::ranges::all_of(volume.spacing, [](double side) { return side > 0; }) ||
      !(greatest / least <= 1e6))
    throw InvalidInput("spacing must be positive, and within a factor of a million");
  if (neighbours != 6 && neighbours != 26)
    throw InvalidInput("a volume's connectivity must be 6 or 26, not " + to_text(neighbours));
  if (options.merges() || volume.slices.markers.data)
    throw InvalidInput("merging takes an image, not a volume");
  if (!options.is_plain_fh() && !std::holds_alternative<Slic>(options.method))
    throw InvalidInput("a volume takes the method fh or slic");
  if (options.is_plain_fh() && volume.slices.pixels() * (neighbours / 2) > kMaxEdges)
    throw InvalidInput("a volume must have at most " + to_text(kMaxEdges / 13) +
                       " voxels with 26 neighbours");
}

}  // namespace

class VolumeSegmenter::Impl {
 public:
  explicit Impl(const Placement& placement) : executor_(placement) {}

  Device device() const { return executor_.device(); }

  Result segment(const VolumeView& volume, const Options& options, int neighbours,
                 const LabelView& labels, Stream stream) {
    const Executor::Call call(executor_, stream);
    const std::span<const ImageView> images(&volume.slices, 1);
    const std::vector<Source>& sources = with_presumed_ranges(staging_.stage(images), images);
    const MethodImage image{sources[0], survey_.images(sources)};
    executor_.wait();
    const ValueRange range = checked_range(volume.slices, survey_[0]);
    const LabelTarget target{labels_.stage({&labels, 1})[0], count_.reserve(1),
                             options.start_label};
    if (const Slic* const slic = std::get_if<Slic>(&options.method)) {
      Levels levels(executor_);
      volume::find_supervoxels(executor_, levels.read(image, volume, options), *slic, target);
    } else {
      segment_graph(image, volume, options, neighbours, target);
    }
    labels_.deliver({&labels, 1});
    const int segments = executor_.fetch(target.count);
    return {segments, range, range_warning(volume.slices, survey_[0], segments)};
  }

 private:
  /// A volume is too large for these to be kept beside its edges.
  struct Levels {
    explicit Levels(Executor& own) : executor(own) {}

    volume::Voxels read(const MethodImage& image, const VolumeView& view, const Options& options) {
      const Planes planes = options.is_plain_fh() ? reader.planes(image, {.sigma = 0})
                                                  : reader.colours(image, {.sigma = 0});
      const auto side = [&](int axis) {
        return float(view.spacing[axis] / std::ranges::min(view.spacing));
      };
      return volume::blurred(executor,
                             {planes,
                              {view.depth, planes.height / view.depth, planes.width},
                              {side(0), side(1), side(2)}},
                             options, room);
    }

    Executor& executor;
    PixelReader reader{executor};
    Buffer<float> room{executor.space()};
  };

  void segment_graph(const MethodImage& image, const VolumeView& volume, const Options& options,
                     int neighbours, const LabelTarget& target) {
    Buffer<Edge> room(executor_.space());
    std::span<Edge> edges;
    {
      Levels levels(executor_);
      edges =
          volume::weigh_edges(executor_, levels.read(image, volume, options), neighbours / 2, room);
      executor_.wait();
    }
    const u32 voxels = image.shape.pixels();
    const bool masked = image.shape.may_be_masked();
    const std::unique_ptr<Engine> engine = make_engine(executor_);
    engine->on_stall(OnStall::hand_over);
    engine->run(
        {.nodes = voxels, .labels = target.labels, .count = target.count, .keyed_edges = edges},
        {.k = scale_of(options.k, options.convention),
         .min_size = options.min_size,
         .start_label = masked ? 0 : options.start_label});
    Renumberer renumberer(executor_);
    if (masked) {
      volume::hide_masked(executor_, image.calibrated, voxels, target.labels);
      renumberer.number(target.labels, voxels, voxels, target);
    }
    executor_.wait();
  }

  Executor executor_;
  ImageStaging staging_{executor_};
  LabelStaging labels_{executor_};
  Survey survey_{executor_};
  Buffer<i32> count_{executor_.space()};
};

VolumeSegmenter::VolumeSegmenter(const Placement& placement)
    : impl_(std::make_unique<Impl>(placement)) {}
VolumeSegmenter::VolumeSegmenter(VolumeSegmenter&&) noexcept = default;
VolumeSegmenter& VolumeSegmenter::operator=(VolumeSegmenter&&) noexcept = default;
VolumeSegmenter::~VolumeSegmenter() = default;

Device VolumeSegmenter::device() const { return impl_->device(); }

Result VolumeSegmenter::segment(const VolumeView& volume, const Options& options, int neighbours,
                                const LabelView& labels, Stream stream) {
  validate(volume.slices, labels);
  check(volume, options, neighbours);
  return impl_->segment(volume, options, neighbours, labels, stream);
}

}  // namespace felzen
