#include "host/jobs/memory.hpp"

#include <fmt/format.h>
#include <malloc.h>
#include <pthread.h>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <sstream>

#include "host/base/thread_pool.hpp"
#include "host/jobs/memory_need.hpp"

namespace felzen::jobs {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kKiB = 1024;
constexpr std::size_t kMiB = kKiB * kKiB;

// The number after `key` at the start of a line. Empty for a word, such as "max".
std::optional<std::size_t> read_number(const fs::path& path, std::string_view key = "") {
  std::ifstream file(path);
  for (std::string line; std::getline(file, line);) {
    std::size_t number = 0;
    if (line.starts_with(key) && std::istringstream(line.substr(key.size())) >> number)
      return number;
  }
  return {};
}

std::size_t own_bytes(std::string_view key) {
  return read_number("/proc/self/status", key).value_or(0) * kKiB;
}

std::optional<std::size_t> address_limit() {
  rlimit limit{};
  getrlimit(RLIMIT_AS, &limit);
  return limit.rlim_cur == RLIM_INFINITY ? std::nullopt : std::optional(limit.rlim_cur);
}

/// Where a version of control groups keeps its figures.
struct GroupFiles {
  std::string_view in_membership;
  const char* mount;
  const char* limit;
  std::string_view used;  ///< Without the page cache, which gives way.
};

constexpr GroupFiles kGroupVersions[] = {
    {"::/", "sys/fs/cgroup", "memory.max", "anon "},
    {":memory:/", "sys/fs/cgroup/memory", "memory.limit_in_bytes", "total_rss "}};

// A group is also bound by those above it, as a Slurm step is by its job.
void lower_to_group(std::optional<std::size_t>& least, const fs::path& mount, fs::path group,
                    const GroupFiles& files) {
  for (;; group = group.parent_path()) {
    if (const std::optional<std::size_t> limit = read_number(mount / group / files.limit)) {
      const std::size_t used = read_number(mount / group / "memory.stat", files.used).value_or(0);
      least = std::min(least.value_or(*limit), *limit - std::min(used, *limit));
    }
    if (!group.has_relative_path()) return;
  }
}

}  // namespace

void economise_address_space() {
  if (!address_limit()) return;
  mallopt(M_ARENA_MAX, 1);  // Each further arena reserves 64 MiB.
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, kThreadStackBytes);
  pthread_setattr_default_np(&attributes);
  pthread_attr_destroy(&attributes);
}

int affordable_threads(int wanted) {
  const std::optional<std::size_t> limit = address_limit();
  if (!limit) return wanted;
  const std::size_t room = *limit - std::min(own_bytes("VmSize:"), *limit);
  return int(std::clamp<std::size_t>(room / (4 * kBytesPerThread), 1, wanted));
}

std::optional<std::size_t> free_memory(const fs::path& root) {
  std::optional<std::size_t> least = read_number(root / "proc/meminfo", "MemAvailable:");
  if (least) *least *= kKiB;
  std::ifstream memberships(root / "proc/self/cgroup");
  for (std::string line; std::getline(memberships, line);) {
    for (const GroupFiles& files : kGroupVersions) {
      if (const std::size_t at = line.find(files.in_membership); at != std::string::npos)
        lower_to_group(least, root / files.mount, line.substr(at + files.in_membership.size()),
                       files);
    }
  }
  return least;
}

MemoryCeiling::MemoryCeiling(int threads) {
  getrlimit(RLIMIT_DATA, &original_);
  const std::optional<std::size_t> room = free_memory();
  if (!room) return;
  // The rest is for the kernel's tables, and for outputs on their way to the disk.
  const rlim_t ceiling =
      own_bytes("VmData:") + std::max(*room / 8 * 7, (threads + 4) * kBytesPerThread);
  const rlimit lowered{std::min(original_.rlim_cur, ceiling), original_.rlim_max};
  setrlimit(RLIMIT_DATA, &lowered);
}

MemoryCeiling::~MemoryCeiling() { setrlimit(RLIMIT_DATA, &original_); }

io::FileError lack_of_memory(const fs::path& path, const io::Extent& extent,
                             const Settings& settings, int threads) {
  const std::optional<std::size_t> limit = address_limit();
  std::string cause = "not enough memory";
  if (limit) cause += fmt::format(" under `ulimit -v {}`", *limit / kKiB);
  if (extent.shape.pixels() == 0) return {path, cause};
  const double bytes = double(own_bytes("VmSize:")) + most_bytes_needed(extent, settings, threads);
  // Options that leave a region per pixel can take more than any image does with usual ones.
  const double enough = std::ceil(std::max(bytes, 1.5 * double(limit.value_or(0))) / kMiB);
  cause += fmt::format("; {:.0f} MiB is enough", enough);
  if (limit) cause += fmt::format(" (`ulimit -v {:.0f}`)", enough * kKiB);
  return {path, cause};
}

}  // namespace felzen::jobs
