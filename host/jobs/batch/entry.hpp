// A line of a manifest. docs/batch.md has the format.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "host/jobs/batch/batch.hpp"
#include "host/jobs/batch/record.hpp"
#include "host/jobs/json.hpp"

namespace felzen::jobs {

inline constexpr int kManifestVersion = 2;

/// All that decides the outputs, apart from the image.
class Recipe {
 public:
  explicit Recipe(const BatchJob& job);
  /// As a line records it.
  explicit Recipe(Json parameters);

  const Json& parameters() const { return parameters_; }
  /// A hash of this, and of the present input and outputs.
  std::uint64_t stamp(const FileRecord& record, int revision) const;
  /// As a release would have had it that knew only the parameters in `recorded`. A parameter that
  /// was added since does not change the labels while it has its default.
  Recipe as_known_to(const Json& recorded) const;

 private:
  Json parameters_;
  std::vector<std::string> at_default_;
  std::string companions_state_;
};

/// A line that records outputs.
struct Entry {
  /// Empty for a failure's line, or a torn one.
  static std::optional<Entry> parse(const Json& line);

  /// Never true for version 1, which has no marks.
  bool has_origin(const Origin& origin) const;
  /// Whether the output of this name is still the file that was written.
  bool wrote(const std::string& output, const std::string& state) const;

  Json line;
  int version = 0;
  int revision = 0;
  std::string input;
  std::string source;
  std::string list_root;
  std::vector<std::string> outputs;
  std::uint64_t stamp = 0;
  std::vector<std::uint64_t> source_marks;
  std::vector<std::uint64_t> output_marks;
};

/// A name as a line shows it, in quotes. That is not exact for bytes that are not UTF-8.
inline std::string as_recorded(const std::string& name) { return to_line(name); }

Json line_for(const FileRecord& record, const Recipe& recipe);
/// An earlier line about the same outputs, brought up to date.
Json restated(const Entry& earlier, const FileRecord& record, const Recipe& recipe);

}  // namespace felzen::jobs
