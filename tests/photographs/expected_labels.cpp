#include "tests/photographs/expected_labels.hpp"

#include <gtest/gtest.h>
#include <openssl/sha.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <functional>

#include <felzen/segmenter.hpp>

#include "host/io/read_image.hpp"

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

}  // namespace

std::filesystem::path sample_folder() {
  const char* const moved = std::getenv("FELZEN_SOURCE_DIR");
  return std::filesystem::path(moved ? moved : FELZEN_SOURCE_DIR) / "tests/photographs";
}

std::filesystem::path data_folder() {
  const char* const moved = std::getenv("FELZEN_DATA_DIR");
  return moved ? moved : FELZEN_DATA_DIR;
}

void check_expected_labels(const std::filesystem::path& folder,
                           const std::function<Labels(const ImageView&, const Options&)>& segment,
                           std::string_view prefix) {
  std::ifstream table(folder / "expected-labels.tsv");
  std::string name;
  if (!std::getline(table, name) && folder == data_folder())
    GTEST_SKIP() << "the data folder is absent";
  Options options;
  int segments = 0;
  int rows = 0;
  for (std::string hash;
       table >> name >> options.sigma >> options.k >> options.min_size >> segments >> hash;) {
    if (!name.starts_with(prefix)) continue;
    ++rows;
    const Labels labels = segment(io::read_image(folder / name).view, options);
    EXPECT_EQ(std::ranges::max(labels) + 1, segments) << name << ", k " << options.k;
    EXPECT_EQ(sha256(labels), hash) << name << ", k " << options.k;
  }
  EXPECT_TRUE(rows > 0 && table.eof());
}

void check_expected_labels_on(Device device, const std::filesystem::path& folder,
                              std::string_view prefix) {
  Segmenter segmenter({}, {device});
  check_expected_labels(
      folder,
      [&](const ImageView& image, const Options& options) {
        segmenter.set_options(options);
        return segmenter.segment(image).labels;
      },
      prefix);
}

}  // namespace felzen::test
