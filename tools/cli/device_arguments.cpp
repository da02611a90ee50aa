#include "tools/cli/device_arguments.hpp"

#include <CLI/CLI.hpp>

#include <felzen/methods.hpp>

namespace felzen::cli {

void DeviceArguments::add_to(CLI::App& command) {
  command.add_option("--device", device_,
                     "auto, cpu or cuda[:N]. Labels are the same on all; auto takes the faster");
  command.add_option("--threads", threads_, "CPU threads, up to 4096. 0 takes every core")
      ->check(CLI::Range(0, 4096).description(""));
}

Placement DeviceArguments::placement() const { return {Device::parse(device_), threads_}; }

Placement DeviceArguments::placement_for(double pixels, const Options& options) const {
  Placement chosen = placement();
  const Workload workload{pixels, method_info(options.method).relative_cost};
  if (choose_devices(chosen, workload).front() == Device::cpu()) chosen.device = Device::cpu();
  return chosen;
}

}  // namespace felzen::cli
