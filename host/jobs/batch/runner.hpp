#pragma once

#include "host/jobs/batch/pass.hpp"

namespace felzen::jobs {

/// Does the files of a batch that fall to one process: a shard, or an actor of `felzen.ray`.
class Runner {
 public:
  /// `manifest` is a file name in the output folder. All references must outlive this.
  Runner(const BatchJob& job, const Inputs& inputs, const std::string& manifest,
         const Placement& wanted, Listener& listener, const std::atomic<bool>& stop);

  /// Runs about `files` files, and then those that lacked memory again, with ever fewer at once.
  /// The workspaces stay for the next call, unless memory was short.
  void run(const NextFile& next, long files);
  /// Frees the workspaces. Returns each worker's device, launches and images so far.
  const Json& release();

 private:
  std::vector<Postponed> retry(std::span<const Postponed> files, int at_once, int threads);
  void give_up(const Postponed& file);

  const Placement wanted_;
  Manifest manifest_;
  Delivery delivery_;
  const Pass::Context context_;
  std::optional<Pass> pass_;
  Json shares_;
};

}  // namespace felzen::jobs
