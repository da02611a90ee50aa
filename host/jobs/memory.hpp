// Living within `ulimit -v`, a container's limit, and the machine's memory.
#pragma once

#include <sys/resource.h>

#include <cstddef>
#include <filesystem>
#include <optional>

#include "host/io/file_error.hpp"
#include "host/jobs/settings.hpp"

namespace felzen::jobs {

/// Under `ulimit -v`, keeps later threads from reserving far more than they use. It changes
/// settings of the whole process, so it is for a command to call as it starts.
void economise_address_space();

/// At most `wanted`, and so few that threads take only a small part of what `ulimit -v` allows.
int affordable_threads(int wanted);

/// What the machine and the process's control groups still allow. `root` holds proc and sys.
std::optional<std::size_t> free_memory(const std::filesystem::path& root = "/");

/// While this lives, an allocation past `free_memory` fails. Otherwise it would succeed, and the
/// kernel would kill the process for using it.
class MemoryCeiling {
 public:
  /// It always leaves enough for `threads` to start.
  explicit MemoryCeiling(int threads);
  MemoryCeiling(const MemoryCeiling&) = delete;
  MemoryCeiling& operator=(const MemoryCeiling&) = delete;
  ~MemoryCeiling();

 private:
  rlimit original_{};
};

/// The error for an image that did not fit, with an amount that is enough whatever its content.
/// Call it once the image's memory has been freed.
io::FileError lack_of_memory(const std::filesystem::path& path, const io::Extent& extent,
                             const Settings& settings, int threads);

}  // namespace felzen::jobs
