#include "cuda/video/follower.hpp"

#include <utility>

#include "cuda/runtime/for_each.cuh"
#include "cuda/video/carry.hpp"

namespace felzen {
namespace {

struct CountFrom {
  const i32* segments;
  i32 start_label;
  i32* labels;

  FELZEN_HD void operator()(std::size_t i) const {
    labels[i] = segments[i] < 0 ? kMaskedLabel : segments[i] + start_label;
  }
};

}  // namespace

Follower::Follower(const Executor& like, const VideoOptions& video, i32 start_label)
    : space_(like.space()), start_label_(start_label), count_(like.result_space()) {
  if (video.smoothing > 0) steadier_.emplace(like, video.smoothing);
  if (video.stable_ids) tracker_.emplace(like, start_label);
}

const i32* Follower::carry(Executor& executor, const Sighting& frame) {
  const Executor::Stage stage(executor, "motion");
  const int width = frame.own.map.width;
  const int height = frame.own.map.height;
  const u32 pixels = frame.own.map.pixels();
  i32* const carried = carried_.reserve(pixels);
  if (last_pyramid_.width() != width || last_pyramid_.height() != height) {
    executor.fill_bytes(carried, 0xff, pixels);
    if (steadier_) executor.fill_bytes(surprise_.reserve(pixels), 0, pixels);
    return carried;
  }
  const Motion motion = motion_.find(executor, last_pyramid_, frame.pyramid);
  carry_along(executor, {last_labels_.data(), width, height}, motion, carried);
  if (!steadier_) return carried;
  measure_surprise(executor, last_pyramid_.brightness(0), frame.pyramid.brightness(0), motion,
                   surprise_.reserve(pixels));
  snap_to_edges(executor, {carried, width, height}, frame.own.map.labels, frame.colours,
                snapped_.reserve(pixels));
  return snapped_.data();
}

void Follower::enqueue(Executor& executor, Sighting& frame, i32* labels) {
  const i32* const carried = carry(executor, frame);
  const u32 pixels = frame.own.map.pixels();
  Segments& result = frame.result = frame.own;
  if (steadier_) {
    const Executor::Stage stage(executor, "steady");
    const LabelTarget steady{frame.steady_labels.reserve(pixels), frame.steady_count.reserve(1)};
    steadier_->enqueue(executor, frame.finder,
                       {frame.own.map, carried, frame.colours, surprise_.data()}, frame.rules,
                       steady);
    result.map.labels = steady.labels;
    result.count = steady.count;
  }
  if (tracker_)
    tracker_->enqueue(executor, result, carried, labels);
  else
    for_each(executor, pixels, CountFrom{result.map.labels, start_label_, labels});
  executor.copy(next_labels_.reserve(pixels), result.map.labels, pixels);
  executor.copy(count_.reserve(1), result.count, 1);
}

std::optional<int> Follower::commit(Sighting& frame) {
  if (steadier_ && !steadier_->succeeded()) return std::nullopt;
  if (tracker_ && !tracker_->commit()) return std::nullopt;
  if (steadier_) steadier_->commit();
  std::swap(last_labels_, next_labels_);
  std::swap(last_pyramid_, frame.pyramid);
  return count_[0];
}

}  // namespace felzen
