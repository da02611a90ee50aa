#pragma once

#include "cuda/fh/engine.hpp"

namespace felzen {

/// Turns images into labels, numbered by first appearance from `Options::start_label`, with
/// `kMaskedLabel` where they are masked. An instance owns its workspace.
class Method {
 public:
  virtual ~Method() = default;
  /// `job.scales` has several values only for a method whose scale is k.
  virtual void run(const ImageJob& job, const Options& options) = 0;
};

}  // namespace felzen
