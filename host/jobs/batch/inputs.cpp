#include "host/jobs/batch/inputs.hpp"

#include <algorithm>
#include <charconv>

#include "host/base/numbers.hpp"
#include "host/io/file_error.hpp"
#include "host/io/read_image.hpp"
#include "host/jobs/batch/fingerprint.hpp"

namespace felzen::jobs {

namespace fs = std::filesystem;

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

Inputs::Inputs(const BatchJob& job)
    : root_(job.input),
      output_folder_(job.output),
      shard_(job.shard),
      is_folder_(fs::is_directory(root_)),
      history_(output_folder_),
      earlier_outputs_(is_folder_ ? root_ : fs::path()) {
  if (is_folder_ && same_file(root_, output_folder_))
    throw io::FileError(
        output_folder_,
        "the output folder must not be the input folder, or labels would become inputs");
  if (is_folder_)
    root_in_output_ = fs::relative(root_, fs::absolute(output_folder_));
  else
    listed_ = ListedFiles(root_.empty() ? job.listed : read_list(root_), history_);
  restart();
}

void Inputs::restart() {
  next_listed_ = 0;
  left_out_ = listed_.left_out();
  levels_.clear();
  if (!is_folder_) return;
  if (const std::optional<InputFile> failed = enter(root_))
    throw io::FileError(root_, failed->error);
}

bool Inputs::may_hold(const fs::path& output) const {
  if (!is_folder_) return listed_.include(output);
  return common_folder(output.lexically_relative(output_folder_), root_in_output_) ==
         root_in_output_;
}

InputFile Inputs::file(const fs::path& path, std::error_code error) const {
  return {path, path.lexically_relative(root_), {}, error ? error.message() : ""};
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
  if (next_listed_ < listed_.size()) return listed_[next_listed_++];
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
      if (!earlier_outputs_.include(entry.path())) return file(entry.path());
      ++left_out_;
    }
  }
  return {};
}

std::optional<InputFile> Inputs::next() {
  while (std::optional<InputFile> input = next_of_any_shard())
    if (shard_.owns(input->relative)) return input;
  return {};
}

// Sizes only decide whether a GPU is worth starting, so the first files' are enough.
Census Inputs::count() {
  constexpr long kMostMeasured = 2000;
  Census census;
  std::optional<InputFile> input = next_of_any_shard();
  if (!input)
    throw io::FileError(
        root_.empty() ? "the list" : root_,
        left_out_ > 0 ? "holds no images, only label files of earlier runs" : "holds no images");
  for (; input; input = next_of_any_shard())
    if (shard_.owns(input->relative) && ++census.files <= kMostMeasured)
      census.bytes += double(input->bytes());
  census.bytes *= std::max(1.0, double(census.files) / kMostMeasured);
  census.earlier_outputs = left_out_;
  restart();
  return census;
}

}  // namespace felzen::jobs
