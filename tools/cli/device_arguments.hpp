#pragma once

#include <string>

#include <felzen/device.hpp>
#include <felzen/options.hpp>

#include "tools/cli/commands.hpp"

namespace felzen::cli {

/// --device and --threads.
class DeviceArguments {
 public:
  void add_to(CLI::App& command);

  /// `auto` stays undecided.
  Placement placement() const;
  /// `auto` becomes the CPU, or stays undecided where that many pixels are worth a GPU.
  Placement placement_for(double pixels, const Options& options) const;

 private:
  std::string device_ = "auto";
  int threads_ = 0;
};

}  // namespace felzen::cli
