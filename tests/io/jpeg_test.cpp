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

// Each marker that ends a scan or a restart interval, from the last to the first.
std::vector<std::size_t> ends_of_data(const std::string& file) {
  std::vector<std::size_t> ends;
  bool in_scan = false;
  for (std::size_t at = file.find("\xff\xda"); at + 1 < file.size(); ++at) {
    const auto marker = std::uint8_t(file[at + 1]);
    if (file[at] != '\xff' || marker == 0) continue;
    if (in_scan) ends.insert(ends.begin(), at);
    in_scan = marker == 0xda || (marker >= 0xd0 && marker <= 0xd7);
  }
  return ends;
}

TEST_F(Jpeg, PaddingAfterAnyScanOrIntervalIsAccepted) {
  for (const std::string& file : {baseline, progressive, restarting}) {
    const Values clean = values_of(read(file));
    for (const std::string& padding :
         {"\0"s, "\0\0\0\0\0"s, std::string(900, 0), std::string(40, ' '), "\xff\xff"s,
          std::string(20, 0) + "\xff"}) {
      std::string everywhere = file;
      for (const std::size_t end : ends_of_data(file)) {
        EXPECT_EQ(values_of(read(std::string(file).insert(end, padding))), clean);
        everywhere.insert(end, padding);
      }
      EXPECT_EQ(values_of(read(everywhere)), clean);
    }
    EXPECT_EQ(values_of(read(file.substr(0, file.size() - 2) + std::string(99, 0))), clean);
    EXPECT_EQ(values_of(read(std::string(file).insert(file.rfind("\xff\xda"), "extra"))), clean);
  }
}

TEST_F(Jpeg, DataLeftOverInAnyScanOrIntervalIsDamage) {
  for (const std::string& file : {baseline, progressive, restarting}) {
    for (const std::size_t end : ends_of_data(file)) {
      const std::string rest = "the rest of the true data";
      EXPECT_TRUE(refuses(std::string(file).insert(end, rest), "damaged")) << end;
      EXPECT_TRUE(refuses(std::string(file).insert(end, rest + std::string(50, 0)), "damaged"));
    }
  }
}

TEST_F(Jpeg, AnInvalidCodeIsFoundFarFromTheEnd) {
  // A flat block takes 6 bits, and no code is all ones.
  std::string file = encode(".jpg", cv::Mat(800, 800, CV_8UC1, cv::Scalar(128)));
  const std::size_t scan = file.find("\xff\xda") + 10;
  EXPECT_TRUE(refuses(file.insert(scan + 30, "\xff\0\xff\0\xff\0"s), "bad Huffman code"));
}

TEST_F(Jpeg, OversizedHeaderIsRefused) {
  const std::size_t size = baseline.find("\xff\xc0") + 5;
  EXPECT_TRUE(refuses(baseline.replace(size, 4, "\xea\x60\xea\x60"), "60000 x 60000 is past"));
  EXPECT_TRUE(refuses(baseline.replace(size, 4, "\x75\x80\x75\x80"), "too short"));
}

}  // namespace
}  // namespace felzen::io
