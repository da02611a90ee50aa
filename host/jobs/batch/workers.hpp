#pragma once

#include <oneapi/tbb/concurrent_queue.h>

#include <deque>
#include <span>
#include <vector>

#include <felzen/segmenter.hpp>

#include <felzen/memory.hpp>
#include "host/jobs/json.hpp"
#include "host/jobs/settings.hpp"

namespace felzen::jobs {

/// Segmenters on any number of devices. Each launch takes the one that has been idle longest, so
/// faster devices get more of the work.
class Workers {
 public:
  /// The automatic device takes every GPU, and the CPU for an image that does not fit one.
  Workers(const Settings& settings, const Placement& wanted, long files);

  /// Any thread may call it.
  VariantResults segment(std::span<const ImageView> images, std::span<const LabelView> labels,
                         bool with_trees);
  bool on_gpu() const { return workers_.front().segmenter.device().kind == Device::Kind::cuda; }
  /// Adds each worker's launches and images to its entry in the list `shares`.
  void add_shares_to(Json& shares) const;

 private:
  struct Worker {
    Worker(const Options& options, const Placement& placement);

    Segmenter segmenter;
    DeviceQueue queue;
    long launches = 0;
    long images = 0;
  };

  const Settings& settings_;
  bool cpu_for_oversized_;
  std::deque<Worker> workers_;
  tbb::concurrent_bounded_queue<Worker*> idle_;
};

}  // namespace felzen::jobs
