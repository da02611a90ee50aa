#include <opencv2/imgcodecs.hpp>

#include "tests/io/support.hpp"

namespace felzen::io {
namespace {

class Jpeg : public FileTest {
 protected:
  std::string baseline = encode_noise(".jpg", CV_8UC3);
  std::string progressive = encode_noise(".jpg", CV_8UC3, {cv::IMWRITE_JPEG_PROGRESSIVE, 1});
  std::string restarting = encode_noise(".jpg", CV_8UC3, {cv::IMWRITE_JPEG_RST_INTERVAL, 2});
};

TEST_F(Jpeg, PixelsEqualOpenCvs) {
  for (const std::string& file :
       {baseline, progressive, restarting, encode_noise(".jpg", CV_8UC1)}) {
    EXPECT_EQ(values_of(read(file)), values_of(cv::imread(save(file), cv::IMREAD_UNCHANGED)));
  }
}

TEST_F(Jpeg, EveryOrientationIsApplied) {
  for (int orientation = 1; orientation <= 8; ++orientation) {
    const std::string exif = "Exif\0\0"s + exif_block(orientation);
    std::string file = baseline;
    file.insert(2, "\xff\xe1\0"s + static_cast<char>(exif.size() + 2) + exif);
    const Image image = read(file);
    EXPECT_EQ(image.view.width, orientation < 5 ? 41 : 35);
    EXPECT_EQ(values_of(image), values_of(cv::imread(save(file)))) << orientation;
  }
}

TEST_F(Jpeg, CutFileNeverGivesFiller) {
  for (const std::string& file : {baseline, progressive, restarting}) {
    expect_no_filler(file);
    EXPECT_TRUE(refuses(file.substr(0, file.size() - 40), "truncated"));
  }
  EXPECT_TRUE(refuses(baseline.substr(0, baseline.size() - 300) + "\xff\xd9", "premature end"));
}

TEST_F(Jpeg, HarmlessFlawsChangeNothing) {
  for (std::string file : {baseline, progressive, restarting}) {
    const Values clean = values_of(read(file));
    EXPECT_EQ(values_of(read(file.substr(0, file.size() - 2))), clean);
    EXPECT_EQ(values_of(read(file + "trailer")), clean);
    EXPECT_EQ(values_of(read(file.insert(file.find("\xff\xdb"), "extra"))), clean);
  }
}

TEST_F(Jpeg, OversizedHeaderIsRefused) {
  const std::size_t size = baseline.find("\xff\xc0") + 5;
  EXPECT_TRUE(refuses(baseline.replace(size, 4, "\xea\x60\xea\x60"), "60000 x 60000 is past"));
  EXPECT_TRUE(refuses(baseline.replace(size, 4, "\x75\x80\x75\x80"), "too short"));
}

}  // namespace
}  // namespace felzen::io
