#pragma once

#include <gtest/gtest.h>

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "host/io/read_image.hpp"

namespace cv {
class Mat;
}

namespace felzen::io {

namespace fs = std::filesystem;
using namespace std::string_literals;
using Values = std::vector<double>;

/// Interleaved, in RGB order, alpha included.
Values values_of(const ImageView& view);
Values values_of(const Image& image);
Values values_of(const cv::Mat& mat);

/// 1 for each pixel that the mask keeps, and 0 for the others.
Values kept_pixels(const Image& image);

/// Seeded whole numbers from 0 to `greatest`.
Values noise(std::size_t count, unsigned greatest);

/// OpenCV's encoding of a seeded picture, or of `mat`.
std::string encode_noise(const char* extension, int type, const std::vector<int>& options = {});
std::string encode(const char* extension, const cv::Mat& mat, const std::vector<int>& options = {});

std::string content_of(const fs::path& path);
std::string exif_block(int orientation);

template <class Sample>
std::string bytes_of(const Values& values) {
  const std::vector<Sample> samples(values.begin(), values.end());
  return {reinterpret_cast<const char*>(samples.data()), samples.size() * sizeof(Sample)};
}

/// Whether `action` throws a one-line `FileError` that holds `cause`.
testing::AssertionResult fails_with(const std::function<void()>& action, const std::string& cause);

/// Gives each test a folder of its own, and fails it if anything reaches standard error.
class FileTest : public testing::Test {
 protected:
  void SetUp() override;
  void TearDown() override;

  fs::path save(const std::string& content, const std::string& name = "file") const;
  Image read(const std::string& content, std::optional<int> page = {}) const;
  testing::AssertionResult refuses(const std::string& content, const std::string& cause,
                                   std::optional<int> page = {}) const;
  /// What has been printed since the test began, or since the last call. It must end empty.
  static std::string take_standard_error();
  /// Every shorter file must be refused, or give the whole file's pixels.
  void expect_no_filler(const std::string& content, std::size_t step = 1) const;
  std::ptrdiff_t file_count() const;

  fs::path folder;
};

}  // namespace felzen::io
