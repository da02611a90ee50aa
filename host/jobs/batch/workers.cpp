#include "host/jobs/batch/workers.hpp"

#include <memory>

namespace felzen::jobs {

Workers::Worker::Worker(const Options& options, const Placement& placement)
    : segmenter(options, placement), streams(placement) {}

Workers::Workers(const Settings& settings, std::span<const Placement> placements,
                 bool cpu_for_oversized)
    : settings_(settings), cpu_for_oversized_(cpu_for_oversized) {
  for (const Placement& placement : placements)
    idle_.push(&workers_.emplace_back(settings.options, placement));
}

std::vector<Result> Workers::segment(std::span<const ImageView> images,
                                     std::span<const LabelView> labels) {
  const auto run = [&](Segmenter& segmenter, Stream stream) {
    const std::span<const Result> results =
        segmenter.segment(images, labels, settings_.scales, stream);
    return std::vector(results.begin(), results.end());
  };
  try {
    Worker* taken = nullptr;
    idle_.pop(taken);
    const auto give_back = [&](Worker* worker) { idle_.push(worker); };
    const std::unique_ptr<Worker, decltype(give_back)> worker(taken, give_back);
    std::vector<Result> results = run(worker->segmenter, worker->streams.own_stream());
    ++worker->launches;
    worker->images += std::ssize(images);
    return results;
  } catch (const OutOfMemory&) {
    if (!cpu_for_oversized_ || !on_gpu()) throw;
    Segmenter on_cpu(settings_.options, {Device::cpu()});
    return run(on_cpu, {});
  }
}

Json Workers::to_json() const {
  Json json;
  for (const Worker& worker : workers_)
    json.push_back({{"device", worker.segmenter.device().name()},
                    {"launches", worker.launches},
                    {"images", worker.images}});
  return json;
}

}  // namespace felzen::jobs
