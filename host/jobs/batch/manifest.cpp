#include "host/jobs/batch/manifest.hpp"

#include "host/jobs/batch/revision.hpp"

namespace felzen::jobs {
namespace {

namespace fs = std::filesystem;

// A run that was killed, or ran out of disk, may have left half a line.
void cut_torn_line(const fs::path& path) {
  std::ifstream file(path, std::ios::binary | std::ios::ate);
  if (!file) return;
  const std::streamoff size = file.tellg();
  std::streamoff end = size;
  while (end > 0 && file.seekg(end - 1).peek() != '\n') --end;
  if (end != size) fs::resize_file(path, end);
}

}  // namespace

Manifest::Manifest(fs::path path, const History& history, const BatchJob& job)
    : history_(history), path_(std::move(path)), recipe_(job) {
  std::error_code error;
  if (fs::create_directories(path_.parent_path(), error); error)
    throw ManifestError(path_.parent_path(), error.message());
  if (!history.newer_manifest().empty())
    throw ManifestError(history.newer_manifest(),
                        "was written by a newer felzen; upgrade, or use another folder");
  if (fs::exists(path_) && !is_manifest(path_))
    throw ManifestError(path_, "is not a manifest of felzen's; move it, or use another folder");
  cut_torn_line(path_);
  file_.open(path_, std::ios::binary | std::ios::app);
  if (!file_) throw ManifestError(path_, io::system_cause());
}

std::optional<Entry> Manifest::vouching_for(const FileRecord& record) const {
  std::optional<Entry> best;
  for (Entry& entry : history_.entries_for(record.outputs.front())) {
    // Files of two folders can agree in name, size and times.
    if (entry.version > 1 && !entry.has_origin(record.origin)) continue;
    if (entry.revision > kLabelRevision || (best && entry.revision <= best->revision)) continue;
    const Recipe recipe = recipe_.as_known_to(entry.line["parameters"]);
    if (recipe.stamp(record, entry.revision) == entry.stamp) best = std::move(entry);
  }
  return best;
}

Owner Manifest::owner_of(const FileRecord& record, std::size_t output) const {
  const std::string& name = record.outputs[output];
  const std::vector<Entry> entries = history_.entries_for(name);
  Owner owner{.was_output = !entries.empty()};
  for (const Entry& entry : entries) {
    if (!entry.wrote(name, record.output_states[output])) continue;
    if (entry.has_origin(record.origin)) return {Owner::Kind::this_input};
    owner = {Owner::Kind::other_input, entry.source, true};
  }
  if (owner.kind == Owner::Kind::other_input) return owner;
  for (const Entry& entry : entries)
    if (entry.version == 1 && history_.stamp_fits(entry, record.input))
      return {Owner::Kind::this_input};
  return owner;
}

void Manifest::add(const FileRecord& record) { append(line_for(record, recipe_)); }

void Manifest::confirm(const Entry& earlier, const FileRecord& record) {
  const bool same_origin =
      earlier.source_marks == std::vector{record.origin.path_mark, record.origin.file_mark};
  const bool knows_root = !earlier.list_root.empty() || record.input.list_root.empty();
  if (earlier.revision != kLabelRevision || !same_origin || !knows_root)
    append(restated(earlier, record, recipe_));
}

void Manifest::append(const Json& line) {
  const std::string text = to_line(line) + '\n';
  const std::scoped_lock lock(mutex_);
  if (!(file_ << text << std::flush)) throw ManifestError(path_, io::system_cause());
}

}  // namespace felzen::jobs
