#include "host/jobs/batch/workers.hpp"

#include <algorithm>
#include <memory>

namespace felzen::jobs {
namespace {

std::vector<Placement> worker_placements(const Placement& wanted, long files) {
  const std::vector<Device> devices = choose_devices(wanted, {}, std::size_t(std::max(files, 1L)));
  std::vector<Placement> placements;
  if (devices.front() != Device::cpu()) {
    // With two workers, one copies while the other computes, or each floods on half of the GPU.
    const int per_gpu = files > std::ssize(devices) ? 2 : 1;
    for (int i = 0; i < per_gpu; ++i)
      for (const Device device : devices) placements.push_back({device, 1, per_gpu});
    return placements;
  }
  const int threads = wanted.cpu_threads();
  const int workers = int(std::clamp<long>(files, 1, threads));
  placements.assign(workers, {Device::cpu(), threads / workers});
  return placements;
}

}  // namespace

Workers::Worker::Worker(const Options& options, const Placement& placement)
    : segmenter(options, placement), queue(placement.device) {}

Workers::Workers(const Settings& settings, const Placement& wanted, long files)
    : settings_(settings), cpu_for_oversized_(wanted.device.kind == Device::Kind::automatic) {
  for (const Placement& placement : worker_placements(wanted, files))
    idle_.push(&workers_.emplace_back(settings.first(), placement));
}

VariantResults Workers::segment(std::span<const ImageView> images,
                                std::span<const LabelView> labels, bool with_trees) {
  const auto run = [&](Segmenter& segmenter, Stream stream) {
    return segment_variants(segmenter, images, labels, settings_.variants, with_trees, stream);
  };
  try {
    Worker* taken = nullptr;
    idle_.pop(taken);
    const auto give_back = [&](Worker* worker) { idle_.push(worker); };
    const std::unique_ptr<Worker, decltype(give_back)> worker(taken, give_back);
    VariantResults results = run(worker->segmenter, worker->queue.stream());
    ++worker->launches;
    worker->images += std::ssize(images);
    return results;
  } catch (const OutOfMemory&) {
    if (!cpu_for_oversized_ || !on_gpu()) throw;
    Segmenter on_cpu(settings_.first(), {Device::cpu()});
    return run(on_cpu, {});
  }
}

void Workers::add_shares_to(Json& shares) const {
  for (std::size_t i = 0; i < workers_.size(); ++i) {
    Json& share = shares[i];
    share.emplace("device", workers_[i].segmenter.device().name());
    share["launches"] = share.value("launches", 0L) + workers_[i].launches;
    share["images"] = share.value("images", 0L) + workers_[i].images;
  }
}

}  // namespace felzen::jobs
