// Real photographs against hashes of the labels from the algorithm's authors' own program.
#pragma once

#include <functional>
#include <string_view>

#include <felzen/device.hpp>

#include "tests/support/inputs.hpp"

namespace felzen::test {

/// Checks the rows whose image's name starts with `prefix`. Skips without the data folder.
void check_expected_labels(const std::function<Labels(const ImageView&, const Options&)>& segment,
                           std::string_view prefix = "");
void check_expected_labels_on(Device device, std::string_view prefix = "");

}  // namespace felzen::test
