#pragma once

#include <map>
#include <string>

#include "host/jobs/outputs/outputs.hpp"
#include "tools/cli/commands.hpp"

namespace felzen::cli {

/// What `segment` and `batch` write besides labels.
class OutputArguments {
 public:
  /// `segment` takes a file's name for each. `batch` takes its format, and makes that a suffix.
  enum class Naming { files, formats };

  void add_to(CLI::App& command, Naming naming);
  /// Throws `InvalidInput` for an option without effect. `shown` is whether there is a window.
  jobs::Outputs outputs(const std::string& labels, bool stretch, bool shown = false) const;

 private:
  const CLI::App* command_ = nullptr;
  Naming naming_ = Naming::files;
  std::map<std::string, std::string> given_;
  std::string style_ = "boundaries";
  std::string search_mode_ = "fast";
  jobs::Outputs settings_;
};

void add_search_mode_option(CLI::App& command, const std::string& flag, std::string& mode);
void add_max_boxes_option(CLI::App& command, int& most);

}  // namespace felzen::cli
