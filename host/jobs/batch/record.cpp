#include "host/jobs/batch/record.hpp"

#include <fmt/format.h>
#include <sys/stat.h>

#include "host/io/rasters/row_reader.hpp"
#include "host/jobs/batch/fingerprint.hpp"

namespace felzen::jobs {
namespace {

namespace fs = std::filesystem;

// Copying tools can restore the modification time of a changed file, but not its change time.
std::string state_of(const struct stat& status, bool with_change_time) {
  const timespec changed = with_change_time ? status.st_ctim : timespec{};
  return fmt::format("{} {}.{} {}.{};", status.st_size, status.st_mtim.tv_sec,
                     status.st_mtim.tv_nsec, changed.tv_sec, changed.tv_nsec);
}

std::string file_state(const fs::path& path, bool with_change_time) {
  struct stat status{};
  return stat(path.c_str(), &status) == 0 ? state_of(status, with_change_time) : "";
}

}  // namespace

std::uintmax_t InputFile::bytes() const {
  std::error_code unknown;
  const std::uintmax_t size = fs::file_size(path, unknown);
  return unknown ? 0 : size;
}

FileRecord::FileRecord(InputFile file) : input(std::move(file)) {
  struct stat status{};
  if (stat(input.path.c_str(), &status) == 0) input_state = state_of(status, true);
  std::error_code error;
  const fs::path absolute = fs::absolute(input.path);
  const fs::path folder = fs::canonical(absolute.parent_path(), error);
  origin.path = error ? absolute : folder / absolute.filename();
  origin.path_mark = fingerprint(origin.path);
  origin.file_mark = fingerprint(fmt::format("{} {}", status.st_ino, input_state));
  for (const fs::path& sidecar : io::sidecars_of(input.path))
    input_state += file_state(sidecar, true);
}

std::string input_state(const fs::path& path) { return file_state(path, true); }
std::string output_state(const fs::path& path) { return file_state(path, false); }

}  // namespace felzen::jobs
