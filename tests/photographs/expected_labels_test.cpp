// Real photographs against hashes of the labels from the algorithm's authors' own program.
#include <gtest/gtest.h>
#include <openssl/sha.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <functional>

#include <felzen/segmenter.hpp>

#include "host/io/read_image.hpp"
#include "tests/flood/host_flood.hpp"
#include "tests/support/oracle.hpp"

namespace felzen::test {
namespace {

std::string sha256(const Labels& labels) {
  unsigned char digest[SHA256_DIGEST_LENGTH];
  SHA256(reinterpret_cast<const unsigned char*>(labels.data()), labels.size() * 4, digest);
  std::string hex;
  for (const unsigned byte : digest)
    hex += {"0123456789abcdef"[byte / 16], "0123456789abcdef"[byte % 16]};
  return hex;
}

void check_every_row(const std::function<Labels(const ImageView&, const Options&)>& segment) {
  const char* const moved = std::getenv("FELZEN_DATA_DIR");
  const std::filesystem::path folder = moved ? moved : FELZEN_DATA_DIR;
  std::ifstream table(folder / "expected-labels.tsv");
  std::string name;
  if (!std::getline(table, name)) GTEST_SKIP() << "the data folder is absent";
  Options options;
  int segments = 0;
  int rows = 0;
  for (std::string hash;
       table >> name >> options.sigma >> options.k >> options.min_size >> segments >> hash;
       ++rows) {
    const Labels labels = segment(io::read_image(folder / name).view, options);
    EXPECT_EQ(std::ranges::max(labels) + 1, segments) << name << ", k " << options.k;
    EXPECT_EQ(sha256(labels), hash) << name << ", k " << options.k;
  }
  EXPECT_TRUE(rows > 0 && table.eof());
}

void check_on(Device device) {
  Segmenter segmenter({}, {device});
  check_every_row([&](const ImageView& image, const Options& options) {
    segmenter.set_options(options);
    return segmenter.segment(image).labels;
  });
}

TEST(ExpectedLabels, OnTheCpu) { check_on(Device::cpu()); }

TEST(ExpectedLabels, OnTheGpu) {
  if (list_gpus().empty()) GTEST_SKIP() << "no GPU";
  check_on(Device::cuda());
}

TEST(ExpectedLabels, OnTheHostExecutor) {
  check_every_row([](const ImageView& image, const Options& options) {
    const Flooded flooded = flood_on_host({&image, 1}, options);
    EXPECT_FALSE(flooded.handed_over[0] || flooded.handed_over[1]);
    return flooded.labels[0];
  });
}

}  // namespace
}  // namespace felzen::test
