#include "host/jobs/batch/entry.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include <felzen/methods.hpp>

#include "host/jobs/batch/fingerprint.hpp"
#include "host/jobs/batch/revision.hpp"

namespace felzen::jobs {
namespace {

Json one_or_all(const Json& list) { return list.size() == 1 ? list[0] : list; }

Json describe(const ValueRange& range) {
  if (range.kind == ValueRange::Kind::automatic) return "auto";
  if (range.kind == ValueRange::Kind::given) return {range.low, range.high};
  return fmt::format("{}%:{}%", range.low, range.high);
}

std::vector<ParameterInfo> parameters_of(const Options& options) {
  std::vector<ParameterInfo> all;
  for (const auto table :
       {common_parameters(), std::span(method_info(options.method).parameters), merge_parameters()})
    all.insert(all.end(), table.begin(), table.end());
  return all;
}

// Common whole numbers are written as 20, and a method's as 20.0.
Json describe(const ParameterInfo& parameter, const Options& options) {
  if (parameter.name == "sigma") return as_written(options.sigma);
  if (parameter.name == "k") return as_written(options.k);
  const Json value = to_json(parameter.get(options));
  const bool is_common =
      std::ranges::contains(common_parameters(), parameter.name, &ParameterInfo::name);
  return is_common && parameter.step ? Json(value.get<int>()) : value;
}

void describe_outputs(const Outputs& outputs, Json& json) {
  constexpr const char* kStyles[] = {"boundaries", "mean", "random", "overlay"};
  constexpr const char* kModes[] = {"single", "fast", "quality"};
  if (!outputs.preview.empty()) json["style"] = kStyles[int(outputs.style)];
  if (!outputs.polygons.empty()) json["simplify"] = outputs.simplify;
  if (outputs.boxes.empty()) return;
  json["search_mode"] = kModes[int(outputs.search.mode)];
  json["max_boxes"] = outputs.search.max_boxes;
}

// Stamps hash this text, so earlier batches resume only while its order and spelling stay.
Json describe(const Settings& settings) {
  Json json = {{"method", name_of(settings.first().method)}};
  // Defaults too, as a later release may change them.
  for (const ParameterInfo& parameter : parameters_of(settings.first())) {
    const std::string& name = parameter.name;
    const bool is_listed =
        std::ranges::contains(settings.variants[0].chosen, name, &NamedValues::value_type::first);
    Json values;
    for (const Variant& variant : settings.variants) {
      values.push_back(describe(parameter, variant.options));
      if (!is_listed) break;
    }
    json[name] = one_or_all(values);
  }
  if (settings.range) json["range"] = describe(*settings.range);
  for (const ValueRange& range : settings.band_ranges)
    json["band_ranges"].push_back(describe(range));
  if (!settings.reading.bands.empty()) json["bands"] = settings.reading.bands;
  if (settings.reading.level) json["level"] = settings.reading.level;
  if (settings.reading.page) json["page"] = *settings.reading.page;
  if (settings.reading.channel_axis) json["channel_axis"] = *settings.reading.channel_axis;
  if (settings.reading.mask) json["mask"] = settings.reading.mask->string();
  if (settings.reading.markers) json["markers"] = settings.reading.markers->string();
  return json;
}

std::string to_hex(std::uint64_t hash) { return fmt::format("{:016x}", hash); }

std::uint64_t from_hex(const std::string& digits) {
  std::uint64_t hash = 0;
  std::from_chars(digits.data(), digits.data() + digits.size(), hash, 16);
  return hash;
}

std::vector<std::uint64_t> hashes(const Json& line, const char* key) {
  std::vector<std::uint64_t> values;
  for (const Json& digits : line.value(key, Json::array()))
    values.push_back(from_hex(digits.get<std::string>()));
  return values;
}

std::uint64_t output_mark(const std::string& output, const std::string& state) {
  return fingerprint(output + ' ' + state);
}

Json opening(const FileRecord& record, const Recipe& recipe) {
  return {{"version", kManifestVersion},
          {"input", record.input.relative.string()},
          {"source", record.origin.path},
          {"parameters", recipe.parameters()}};
}

void add_outputs(Json& line, const FileRecord& record, const Recipe& recipe) {
  line["outputs"] = record.outputs;
  if (!record.input.list_root.empty()) line["list_root"] = record.input.list_root.string();
  line["revision"] = kLabelRevision;
  line["stamp"] = to_hex(recipe.stamp(record, kLabelRevision));
  line["source_marks"] =
      Json::array({to_hex(record.origin.path_mark), to_hex(record.origin.file_mark)});
  for (std::size_t i = 0; i < record.outputs.size(); ++i)
    line["output_marks"].push_back(to_hex(output_mark(record.outputs[i], record.output_states[i])));
}

}  // namespace

Recipe::Recipe(const BatchJob& job) : parameters_(describe(job.settings)) {
  const Settings& settings = job.settings;
  describe_outputs(job.suffixes, parameters_);
  if (job.suffixes.contact_sheet) parameters_["contact_sheet"] = true;
  for (const ParameterInfo& parameter : parameters_of(settings.first()))
    if (parameter.get(settings.first()) == parameter.default_value)
      at_default_.push_back(parameter.name);
  for (const std::filesystem::path& companion : settings.reading.companions())
    companions_state_ += input_state(companion);
}

Recipe::Recipe(Json parameters) : parameters_(std::move(parameters)) {
  for (const char* companion : {"mask", "markers"})
    if (parameters_.contains(companion) && parameters_[companion].is_string())
      companions_state_ += input_state(parameters_[companion].get<std::string>());
}

Recipe Recipe::as_known_to(const Json& recorded) const {
  Recipe older = *this;
  for (const std::string& name : at_default_)
    if (!recorded.contains(name)) older.parameters_.erase(name);
  return older;
}

std::uint64_t Recipe::stamp(const FileRecord& record, int revision) const {
  std::string state = to_line(parameters_) + companions_state_ + record.input_state;
  for (std::size_t i = 0; i < record.outputs.size(); ++i)
    state += record.outputs[i] + ' ' + record.output_states[i];
  if (revision > 1) state += std::to_string(revision);
  return fingerprint(state);
}

std::optional<Entry> Entry::parse(const Json& line) {
  if (!line.contains("stamp") || !line.contains("parameters")) return {};
  try {
    return Entry{.line = line,
                 .version = line.at("version").get<int>(),
                 .revision = line.value("revision", 1),
                 .input = line.at("input").get<std::string>(),
                 .source = line.value("source", ""),
                 .list_root = line.value("list_root", ""),
                 .outputs = line.at("outputs").get<std::vector<std::string>>(),
                 .stamp = from_hex(line.at("stamp").get<std::string>()),
                 .source_marks = hashes(line, "source_marks"),
                 .output_marks = hashes(line, "output_marks")};
  } catch (const Json::exception&) {
    return {};
  }
}

bool Entry::has_origin(const Origin& origin) const {
  return std::ranges::count(source_marks, origin.path_mark) ||
         std::ranges::count(source_marks, origin.file_mark);
}

bool Entry::wrote(const std::string& output, const std::string& state) const {
  return std::ranges::count(output_marks, output_mark(output, state)) > 0;
}

Json line_for(const FileRecord& record, const Recipe& recipe) {
  Json line = opening(record, recipe);
  if (!record.error.empty()) {
    line["error"] = record.error;
    return line;
  }
  line["width"] = record.width;
  line["height"] = record.height;
  Json segments;
  for (const Result& result : record.results) {
    segments.push_back(result.segments);
    if (!result.warning.empty()) line["warning"] = result.warning;
  }
  line["segments"] = one_or_all(segments);
  add_outputs(line, record, recipe);
  return line;
}

Json restated(const Entry& earlier, const FileRecord& record, const Recipe& recipe) {
  Json line = opening(record, recipe);
  for (const char* key : {"width", "height", "warning", "segments"})
    if (earlier.line.contains(key)) line[key] = earlier.line[key];
  add_outputs(line, record, recipe);
  return line;
}

}  // namespace felzen::jobs
