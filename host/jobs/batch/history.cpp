#include "host/jobs/batch/history.hpp"

#include <algorithm>
#include <fstream>

#include "host/jobs/batch/fingerprint.hpp"

namespace felzen::jobs {
namespace {

namespace fs = std::filesystem;

std::uint64_t output_key(const std::string& name) { return fingerprint(as_recorded(name)); }
std::uint64_t input_key(const std::string& name) { return ~output_key(name); }

bool is_newer(const Json& line) {
  return line.contains("version") && line["version"].is_number_integer() &&
         line["version"] > kManifestVersion;
}

}  // namespace

bool is_manifest(const fs::path& path) {
  constexpr std::string_view kOpening = R"({"version":)";
  const std::string name = path.filename();
  if (!name.starts_with("manifest.") || !name.ends_with(".jsonl")) return false;
  std::ifstream file(path, std::ios::binary);
  std::string text;
  std::getline(file, text);
  const Json line = Json::parse(text, nullptr, false);
  if (!line.is_discarded())
    return is_newer(line) || (line.contains("version") && line.contains("parameters"));
  // Empty, or torn in its first line.
  return text.starts_with(kOpening) || (file.eof() && kOpening.starts_with(text));
}

History::History(fs::path folder) : folder_(std::move(folder)) {
  std::error_code error;
  for (fs::directory_iterator file(folder_, error), end; !error && file != end;
       file.increment(error))
    if (is_manifest(file->path())) read(file->path());
  std::ranges::reverse(mentions_);
  std::ranges::stable_sort(mentions_, {}, &Mention::name);
}

void History::read(const fs::path& manifest) {
  std::ifstream file(manifest, std::ios::binary);
  std::uint64_t offset = 0;
  for (std::string text; std::getline(file, text); offset += text.size() + 1) {
    const Json line = Json::parse(text, nullptr, false);
    if (is_newer(line)) newer_ = manifest;
    const std::optional<Entry> entry = Entry::parse(line);
    if (!entry) continue;
    for (const std::string& output : entry->outputs)
      mentions_.push_back({output_key(output), manifests_.size(), offset});
    if (!entry->list_root.empty()) list_roots_.insert(as_recorded(entry->list_root));
    if (entry->version > 1) continue;
    has_version_1_ = true;
    mentions_.push_back({input_key(entry->input), manifests_.size(), offset});
  }
  manifests_.push_back(manifest);
}

std::vector<Entry> History::look_up(std::uint64_t name) const {
  std::vector<Entry> entries;
  for (const Mention& mention : std::ranges::equal_range(mentions_, name, {}, &Mention::name)) {
    std::ifstream file(manifests_[mention.manifest], std::ios::binary);
    std::string text;
    std::getline(file.seekg(std::streamoff(mention.offset)), text);
    if (std::optional<Entry> entry = Entry::parse(Json::parse(text, nullptr, false)))
      entries.push_back(std::move(*entry));
  }
  return entries;
}

bool History::names(const std::string& output) const {
  return std::ranges::binary_search(mentions_, output_key(output), {}, &Mention::name);
}

std::vector<Entry> History::entries_for(const std::string& output) const {
  return mentions_.empty() ? std::vector<Entry>() : look_up(output_key(output));
}

bool History::stamp_fits(const Entry& entry, const InputFile& input) const {
  FileRecord record(input);
  for (const std::string& output : entry.outputs) {
    if (!output.starts_with(entry.input)) return false;
    record.outputs.push_back(input.relative.native() + output.substr(entry.input.size()));
    record.output_states.push_back(output_state(folder_ / record.outputs.back()));
  }
  return Recipe(entry.line["parameters"]).stamp(record, entry.revision) == entry.stamp;
}

bool History::version_1_placed(const InputFile& input) const {
  return std::ranges::any_of(look_up(input_key(input.relative)),
                             [&](const Entry& entry) { return stamp_fits(entry, input); });
}

}  // namespace felzen::jobs
