// Real photographs against hashes of the labels from the algorithm's authors' own program.
#pragma once

#include <filesystem>
#include <functional>
#include <string_view>

#include <felzen/device.hpp>

#include "tests/support/inputs.hpp"

namespace felzen::test {

/// Each folder has a table, expected-labels.tsv. The sample's is part of the repository: its hashes
/// are from a transcription of that program, which gives the other table's hashes too.
std::filesystem::path sample_folder();
std::filesystem::path data_folder();

/// Checks the rows whose image's name starts with `prefix`. Skips without the folder.
void check_expected_labels(const std::filesystem::path& folder,
                           const std::function<Labels(const ImageView&, const Options&)>& segment,
                           std::string_view prefix = "");
void check_expected_labels_on(Device device, const std::filesystem::path& folder,
                              std::string_view prefix = "");

}  // namespace felzen::test
