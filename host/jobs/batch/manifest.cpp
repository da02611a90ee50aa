#include "host/jobs/batch/manifest.hpp"

#include <fmt/format.h>
#include <sys/stat.h>

#include <algorithm>
#include <charconv>
#include <cstring>

#include <felzen/methods.hpp>

#include "host/io/file_error.hpp"
#include "host/jobs/batch/fingerprint.hpp"

namespace felzen::jobs {
namespace {

namespace fs = std::filesystem;

// Copying tools can restore the modification time of a changed file, but not its change time.
std::string file_state(const fs::path& path, bool with_change_time) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0) return {};
  const timespec changed = with_change_time ? status.st_ctim : timespec{};
  return fmt::format("{} {}.{} {}.{};", status.st_size, status.st_mtim.tv_sec,
                     status.st_mtim.tv_nsec, changed.tv_sec, changed.tv_nsec);
}

Json one_or_all(const Json& list) { return list.size() == 1 ? list[0] : list; }

Json describe(const Settings& settings) {
  const Options& options = settings.options;
  Json scales;
  for (const float k : settings.scales) scales.push_back(as_written(k));
  Json json = {{"method", options.method},
               {"sigma", as_written(options.sigma)},
               {"k", one_or_all(scales)},
               {"min_size", options.min_size},
               {"connectivity", options.connectivity},
               {"start_label", options.start_label}};
  // Defaults too, as a later release may change them.
  for (const ParameterInfo& parameter : method_info(options.method).parameters) {
    const Value& value = options.parameter(parameter.name);
    json[parameter.name] = value.word.empty() ? Json(value.number) : Json(value.word);
  }
  if (const std::optional<ValueRange>& range = settings.range)
    json["range"] =
        range->kind == ValueRange::Kind::automatic ? Json("auto") : Json({range->low, range->high});
  if (settings.reading.page) json["page"] = *settings.reading.page;
  if (settings.reading.mask) json["mask"] = settings.reading.mask->string();
  if (settings.reading.markers) json["markers"] = settings.reading.markers->string();
  return json;
}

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

std::string input_state(const fs::path& path) { return file_state(path, true); }

Manifest::Manifest(fs::path folder, Shard shard, const Settings& settings)
    : folder_(std::move(folder)),
      // A file per shard: appends from several hosts can overwrite each other on NFS.
      path_(folder_ / (shard.count == 1
                           ? "manifest.jsonl"
                           : fmt::format("manifest.{}-of-{}.jsonl", shard.index, shard.count))),
      parameters_(describe(settings)),
      settings_state_(to_line(parameters_)) {
  for (const fs::path& companion : settings.reading.companions())
    settings_state_ += input_state(companion);
  for (const fs::directory_entry& entry : fs::directory_iterator(folder_)) {
    const std::string name = entry.path().filename();
    if (name.starts_with("manifest.") && name.ends_with(".jsonl")) read_stamps(entry.path());
  }
  std::ranges::sort(stamps_);
  cut_torn_line(path_);
  file_.open(path_, std::ios::binary | std::ios::app);
  if (!file_) throw io::FileError(path_, std::strerror(errno));
}

void Manifest::read_stamps(const fs::path& path) {
  std::ifstream file(path, std::ios::binary);
  for (std::string line; std::getline(file, line);) {
    const Json record = Json::parse(line, nullptr, false);
    if (!record.is_object()) continue;  // Torn, so its file is simply done again.
    if (record.value("version", Json(0)) > kFormatVersion)
      throw io::FileError(path, "was written by a newer felzen; upgrade, or use another folder");
    const Json stamp = record.value("stamp", Json());
    if (!stamp.is_string()) continue;
    const auto& digits = stamp.get_ref<const std::string&>();
    std::from_chars(digits.data(), digits.data() + digits.size(), stamps_.emplace_back(), 16);
  }
}

// It covers the outputs too: a killed run with other settings may have replaced them unrecorded.
std::uint64_t Manifest::stamp(const FileRecord& record) const {
  std::string state = settings_state_ + record.input_state;
  for (const fs::path& output : record.outputs)
    state += output.lexically_relative(folder_).native() + ' ' + file_state(output, false);
  return fingerprint(state);
}

bool Manifest::vouches_for(const FileRecord& record) const {
  return !stamps_.empty() && std::ranges::binary_search(stamps_, stamp(record));
}

std::string Manifest::line_for(const FileRecord& record) const {
  Json json = {{"version", kFormatVersion},
               {"input", record.input.relative.string()},
               {"parameters", parameters_}};
  if (!record.error.empty()) {
    json["error"] = record.error;
    return to_line(json) + '\n';
  }
  json["width"] = record.width;
  json["height"] = record.height;
  Json segments;
  for (const Result& result : record.results) {
    segments.push_back(result.segments);
    if (!result.warning.empty()) json["warning"] = result.warning;
  }
  json["segments"] = one_or_all(segments);
  for (const fs::path& output : record.outputs)
    json["outputs"].push_back(output.lexically_relative(folder_).string());
  json["stamp"] = fmt::format("{:016x}", stamp(record));
  return to_line(json) + '\n';
}

void Manifest::append(const std::string& lines) {
  if (!(file_ << lines << std::flush)) throw io::FileError(path_, std::strerror(errno));
}

}  // namespace felzen::jobs
