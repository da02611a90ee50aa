#include <gtest/gtest.h>

#include "tests/photographs/expected_labels.hpp"

namespace felzen::test {
namespace {

TEST(ExpectedLabels, OfSmallPhotographsOnTheEmulator) {
  check_expected_labels_on(Device::cuda(), data_folder(), "bsds500/");
}

// For a change to the kernels: it takes minutes.
TEST(ExpectedLabels, DISABLED_OfLargePhotographsOnTheEmulator) {
  check_expected_labels_on(Device::cuda(), data_folder(), "photos/");
  check_expected_labels_on(Device::cuda(), sample_folder());
}

}  // namespace
}  // namespace felzen::test
