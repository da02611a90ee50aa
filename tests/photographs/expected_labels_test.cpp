#include "tests/photographs/expected_labels.hpp"

#include <gtest/gtest.h>

#include "tests/support/flooding.hpp"

namespace felzen::test {
namespace {

TEST(ExpectedLabels, OfTheSampleOnTheCpu) {
  check_expected_labels_on(Device::cpu(), sample_folder());
}

TEST(ExpectedLabels, OfTheSampleOnTheGpu) {
  if (list_gpus().empty()) GTEST_SKIP() << "no GPU";
  check_expected_labels_on(Device::cuda(), sample_folder());
}

TEST(ExpectedLabels, OnTheCpu) { check_expected_labels_on(Device::cpu(), data_folder()); }

TEST(ExpectedLabels, OnTheGpu) {
  if (list_gpus().empty()) GTEST_SKIP() << "no GPU";
  check_expected_labels_on(Device::cuda(), data_folder());
}

TEST(ExpectedLabels, OnTheHostExecutor) {
  check_expected_labels(data_folder(), [](const ImageView& image, const Options& options) {
    const Flooded flooded = flooded_on_host({&image, 1}, options);
    EXPECT_FALSE(flooded.handed_over[0] || flooded.handed_over[1]);
    return flooded.labels[0];
  });
}

}  // namespace
}  // namespace felzen::test
