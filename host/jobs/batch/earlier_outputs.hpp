#pragma once

#include <filesystem>
#include <vector>

#include "host/jobs/batch/history.hpp"

namespace felzen::jobs {

/// Recognises the label files of earlier runs among images, by the manifests in the folders above
/// them. It is fastest when the files of a folder are asked about together.
class EarlierOutputs {
 public:
  /// Output folders below `input_folder`, if one is given, may also hold labels that no manifest
  /// names yet, from a run that is under way. Those are recognised by their names.
  explicit EarlierOutputs(const std::filesystem::path& input_folder = {});

  bool include(const std::filesystem::path& file);

 private:
  struct Level {
    std::filesystem::path folder;
    History history;
  };

  void move_to(const std::filesystem::path& folder);

  std::filesystem::path input_folder_;
  std::filesystem::path asked_folder_;
  std::vector<Level> levels_;  ///< From "/" down to `asked_folder_`, with links resolved.
};

}  // namespace felzen::jobs
