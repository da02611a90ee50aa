#include <fmt/format.h>

#include <CLI/CLI.hpp>

#include <felzen/device.hpp>

#include "tools/cli/commands.hpp"

namespace felzen::cli {

void add_info_command(CLI::App& app) {
  app.add_subcommand("info", "List the devices")->callback([] {
    fmt::print("felzen {}\ncpu     {} cores\n", version(), available_cores());
    const std::vector<GpuInfo> gpus = list_gpus();
    for (const GpuInfo& gpu : gpus)
      fmt::print("cuda:{}  {}, sm_{}, {} multiprocessors, {} MiB\n", gpu.index, gpu.name,
                 gpu.compute_capability, gpu.multiprocessors, gpu.memory_bytes >> 20);
    if (gpus.empty())
      fmt::print("cuda    {}\n",
                 built_with_cuda() ? "no usable GPU or driver" : "built without the CUDA toolkit");
  });
}

}  // namespace felzen::cli
