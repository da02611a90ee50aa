#include <opencv2/imgcodecs.hpp>

#include <map>

#include "tests/io/support.hpp"

namespace felzen::io {
namespace {

class SharedData : public FileTest {
 protected:
  void SetUp() override {
    FileTest::SetUp();
    if (!fs::exists(formats)) GTEST_SKIP() << "no shared data at " << formats;
  }

  Values values(const std::string& name, std::optional<int> page = {}) const {
    return values_of(read_image(formats / name, {.page = page}));
  }

  fs::path data = FELZEN_DATA_DIR;
  fs::path formats = data / "formats";
};

// Size, colour channels and the sum of all samples weighted by position, from Pillow, tifffile
// and imagecodecs with orientation applied, palettes expanded and alpha left out. A pixel is left
// out if rasterio masks any of its bands.
struct Reference {
  const char* name;
  int width;
  int height;
  int colours;
  double checksum;
};

constexpr Reference kReferences[] = {
#include "tests/io/shared_formats.inc"
};

double checksum_of(const Image& image) {
  const Values values = values_of(image);
  const std::size_t channels = image.view.channels;
  const Values kept = kept_pixels(image);
  double sum = 0;
  for (std::size_t i = 0; i < kept.size(); ++i) {
    for (int c = 0; c < image.view.colour_channels() && kept[i] != 0; ++c) {
      sum += values[i * channels + c] * (i % 251 + 1) * (c + 1);
    }
  }
  return sum;
}

TEST_F(SharedData, EveryFormatFileIsReadRightOrRefused) {
  std::map<fs::path, Reference> references;
  for (const Reference& reference : kReferences) references[formats / reference.name] = reference;
  for (const fs::path& path : fs::recursive_directory_iterator(formats)) {
    if (!has_image_extension(path)) continue;
    SCOPED_TRACE(path);
    if (path.filename() == "testorig12.jpg") {
      EXPECT_TRUE(fails_with([&] { read_image(path); }, "12"));
      continue;
    }
    ASSERT_TRUE(references.contains(path));
    const Reference& expected = references[path];
    const Image image = read_image(path, {.page = 0});
    EXPECT_EQ(image.view.width, expected.width);
    EXPECT_EQ(image.view.height, expected.height);
    EXPECT_EQ(image.view.colour_channels(), expected.colours);
    EXPECT_NEAR(checksum_of(image), expected.checksum, 1e-12 * std::abs(expected.checksum));
  }
}

TEST_F(SharedData, TwinsHaveTheSamePixels) {
  for (const fs::path& path : fs::directory_iterator(formats / "png")) {
    const std::string name = path.filename();
    if (!name.starts_with("basi")) continue;
    EXPECT_EQ(values("png/" + name), values("png/basn" + name.substr(4))) << name;
  }
  const Values shapes = values("tiff/shapes_uncompressed.tif");
  EXPECT_EQ(values("tiff/shapes_lzw_tiled.tif"), shapes);
  EXPECT_EQ(values("tiff/shapes_tiled_multi.tif", 0), shapes);
  EXPECT_EQ(values("tiff/shapes_multi_size.tif", 0), shapes);
  EXPECT_EQ(values("tiff/tiff_16bit_RGB.tiff"), values("tiff/tiff_tiled_planar_16bit_RGB.tiff"));
}

TEST_F(SharedData, PhotographsEqualOpenCvs) {
  if (cv::getBuildInformation().contains("libjpeg.so (ver 90)"))
    GTEST_SKIP() << "this OpenCV decodes with the IJG's libjpeg";
  int count = 0;
  for (const char* set : {"photos", "bsds500/images"}) {
    for (const fs::path& path : fs::recursive_directory_iterator(data / set)) {
      if (path.extension() != ".jpg") continue;
      const cv::Mat bgr = cv::imread(path);
      cv::Mat rgb(bgr.size(), CV_8UC3);
      cv::mixChannels(bgr, rgb, {0, 2, 1, 1, 2, 0});
      const Image image = read_image(path);
      ASSERT_EQ(image.view.packed_strides().row * image.view.height, 3 * rgb.total()) << path;
      EXPECT_EQ(std::memcmp(image.view.data, rgb.data, 3 * rgb.total()), 0) << path;
      ++count;
    }
  }
  EXPECT_GT(count, 100);
}

}  // namespace
}  // namespace felzen::io
