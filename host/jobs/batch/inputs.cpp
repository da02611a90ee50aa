#include "host/jobs/batch/inputs.hpp"

#include <algorithm>
#include <charconv>

#include "cuda/portable/config.hpp"
#include "host/io/file_error.hpp"
#include "host/io/file_list.hpp"
#include "host/io/read_image.hpp"
#include "host/jobs/batch/fingerprint.hpp"

namespace felzen::jobs {
namespace {

namespace fs = std::filesystem;

// Folders are resolved, so that ".." after a link means what it does to the system. A link to a
// file keeps its own name.
fs::path resolved(const fs::path& path) {
  std::error_code error;
  const fs::path absolute = fs::absolute(path);
  if (std::ranges::find(absolute, "..") == absolute.end()) return absolute.lexically_normal();
  const fs::path folder = fs::weakly_canonical(absolute.parent_path(), error);
  return (error ? absolute : folder / absolute.filename()).lexically_normal();
}

// Editors leave spaces around a name, and file managers quotes. Both may also be part of it.
fs::path as_meant(const fs::path& base, const std::string& name) {
  constexpr const char* kPadding = " \t\"";
  const std::size_t first = name.find_first_not_of(kPadding);
  if (first == std::string::npos) return base / name;
  const fs::path bare = base / name.substr(first, name.find_last_not_of(kPadding) + 1 - first);
  std::error_code ignored;
  return bare == base / name || fs::exists(base / name, ignored) ? base / name : bare;
}

fs::path common_folder(const fs::path& a, const fs::path& b) {
  fs::path common;
  for (auto i = a.begin(), j = b.begin(); i != a.end() && j != b.end() && *i == *j; ++i, ++j)
    common /= *i;
  return common;
}

}  // namespace

Shard Shard::parse(const std::string& text) {
  Shard shard{-1, 0};
  const char* const end = text.data() + text.size();
  const char* const slash = std::from_chars(text.data(), end, shard.index).ptr;
  if (*slash != '/' || std::from_chars(slash + 1, end, shard.count).ptr != end || shard.index < 0 ||
      shard.index >= shard.count)
    throw InvalidInput("--shard must be I/N, with I from 0 to N - 1, not '" + text + "'");
  return shard;
}

bool Shard::owns(const fs::path& relative) const {
  return u64{hash(fingerprint(relative.native()))} * count >> 32 == u64(index);
}

Inputs::Inputs(const fs::path& folder_or_list, fs::path output_folder, Shard shard)
    : root_(folder_or_list),
      output_folder_(std::move(output_folder)),
      shard_(shard),
      is_folder_(fs::is_directory(folder_or_list)) {
  if (is_folder_)
    root_in_output_ = fs::relative(root_, fs::absolute(output_folder_));
  else
    read_list(folder_or_list);
  restart();
}

// Relative names count from the working folder or, if only that fits, from the list's own.
void Inputs::read_list(const fs::path& list) {
  const std::vector<fs::path> names = io::read_file_list(list);
  const auto any_exists_in = [&](const fs::path& folder) {
    std::error_code ignored;
    return std::ranges::any_of(names, [&](const fs::path& name) {
      return as_meant({}, name).is_relative() && fs::exists(as_meant(folder, name), ignored);
    });
  };
  const fs::path beside = list.parent_path();
  const fs::path base = !any_exists_in({}) && any_exists_in(beside) ? beside : fs::path();
  for (const fs::path& name : names) {
    const fs::path path = resolved(as_meant(base, name));
    root_ = listed_.empty() ? path.parent_path() : common_folder(root_, path.parent_path());
    listed_.push_back(path.native());
  }
  std::ranges::sort(listed_);
  listed_.erase(std::ranges::unique(listed_).begin(), listed_.end());
}

void Inputs::restart() {
  next_listed_ = 0;
  levels_.clear();
  if (!is_folder_) return;
  if (const std::optional<InputFile> failed = enter(root_))
    throw io::FileError(root_, failed->error);
}

bool Inputs::may_hold(const fs::path& output) const {
  if (!is_folder_) return std::ranges::binary_search(listed_, resolved(output).native());
  return common_folder(output.lexically_relative(output_folder_), root_in_output_) ==
         root_in_output_;
}

InputFile Inputs::file(const fs::path& path, std::error_code error) const {
  return {path, path.lexically_relative(root_), error ? error.message() : ""};
}

// Returns the failure, if there is one.
std::optional<InputFile> Inputs::enter(const fs::path& folder) {
  std::error_code error;
  const auto is_this = [&](const fs::path& other) { return fs::equivalent(folder, other, error); };
  // A link back up would never end.
  if (is_this(output_folder_) || std::ranges::any_of(levels_, is_this, &Level::folder)) return {};
  fs::directory_iterator entries(folder, error);
  if (error) return file(folder, error);
  levels_.push_back({folder, std::move(entries)});
  return {};
}

std::optional<InputFile> Inputs::next_of_any_shard() {
  if (next_listed_ < listed_.size()) return file(listed_[next_listed_++]);
  while (!levels_.empty()) {
    Level& level = levels_.back();
    if (level.entries == fs::directory_iterator()) {
      levels_.pop_back();
      continue;
    }
    const fs::directory_entry entry = *level.entries;
    std::error_code error;
    if (level.entries.increment(error); error) return file(level.folder, error);
    if (entry.path().filename().native().starts_with('.')) continue;
    if (entry.is_directory(error)) {
      if (std::optional<InputFile> failed = enter(entry.path())) return failed;
    } else if (io::has_image_extension(entry.path()) && !entry.is_other(error)) {
      return file(entry.path());
    }
  }
  return {};
}

std::optional<InputFile> Inputs::next() {
  while (std::optional<InputFile> input = next_of_any_shard()) {
    found_any_ = true;
    if (shard_.owns(input->relative)) return input;
  }
  return {};
}

std::uintmax_t InputFile::bytes() const {
  std::error_code unknown;
  const std::uintmax_t size = fs::file_size(path, unknown);
  return unknown ? 0 : size;
}

// Sizes only decide whether a GPU is worth starting, so the first files' are enough.
Census Inputs::count() {
  constexpr long kMostMeasured = 2000;
  Census census;
  while (const std::optional<InputFile> input = next()) {
    if (++census.files <= kMostMeasured) census.bytes += double(input->bytes());
  }
  census.bytes *= std::max(1.0, double(census.files) / kMostMeasured);
  restart();
  return census;
}

}  // namespace felzen::jobs
