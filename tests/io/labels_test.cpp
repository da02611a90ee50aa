#include <opencv2/imgcodecs.hpp>

#include "host/io/read_labels.hpp"
#include "host/io/write_labels.hpp"
#include "host/io/write_picture.hpp"
#include "tests/io/support.hpp"

namespace felzen::io {
namespace {

using Labels = FileTest;

TEST_F(Labels, EveryFormatRoundTrips) {
  for (const auto& [width, height] : {std::pair{1, 1}, {1, 9}, {70001, 2}, {801, 703}}) {
    std::vector<std::int32_t> labels;
    for (const double value : noise(width * height, 65535)) labels.push_back(value - 1);
    const std::vector<std::int32_t> original = labels;
    for (const char* name : {"a.npy", "a.PNG", "a.tif", "a.tiff"}) {
      write_labels(folder / name, {labels.data(), width, height});
      const LabelImage back = read_labels(folder / name);
      EXPECT_EQ(back.width, width) << name;
      EXPECT_TRUE(back.labels == original) << name;
    }
  }
}

TEST_F(Labels, RunsOfEveryLengthRoundTrip) {
  // The widths put the row above at every kind of distance, and on both sides of deflate's window.
  for (const int width : {1, 2, 3, 5, 17, 130, 700, 8192, 8193, 16383, 16384}) {
    constexpr int kHeight = 12;
    const Values lengths = noise(width * kHeight, 140);
    std::vector<std::int32_t> labels;
    for (int run = 0; labels.size() < lengths.size(); ++run) {
      for (int i = 0; i <= lengths[run]; ++i) {
        const bool from_above = run % 3 == 0 && std::ssize(labels) >= width;
        labels.push_back(from_above ? labels[labels.size() - width] : run * 199 % 65536 - 1);
      }
    }
    labels.resize(lengths.size());
    for (const char* name : {"a.png", "a.tif"}) {
      write_labels(folder / name, {labels.data(), width, kHeight});
      EXPECT_TRUE(read_labels(folder / name).labels == labels) << name << ' ' << width;
      EXPECT_LT(fs::file_size(folder / name), 500 + labels.size() / 4) << name << ' ' << width;
    }
  }
}

TEST_F(Labels, FilesHoldWhatTheManualSays) {
  std::int32_t labels[] = {0, -1, 258, 65534, 1, 2};
  for (const char* name : {"a.npy", "a.png", "a.tif"}) write_labels(folder / name, {labels, 3, 2});
  EXPECT_EQ(values_of(cv::imread(folder / "a.png", cv::IMREAD_UNCHANGED)),
            (Values{0, 65535, 258, 65534, 1, 2}));
  const Image tiff = read_image(folder / "a.tif");
  EXPECT_EQ(tiff.view.type, SampleType::i32);
  EXPECT_EQ(kept_pixels(tiff), (Values{1, 0, 1, 1, 1, 1}));
  EXPECT_EQ(content_of(folder / "a.npy"),
            "\x93NUMPY\1\0v\0{'descr': '<i4', 'fortran_order': False, 'shape': (2, 3), }"s +
                std::string(58, ' ') + "\n" + bytes_of<std::int32_t>({0, -1, 258, 65534, 1, 2}));
}

TEST_F(Labels, TiffKeepsGeoreferencing) {
  const GeoTags tags{{{33550, {30, 30, 0}}, {33922, {0, 0, 0, 101985, 2826915, 0}}},
                     {1, 1, 0, 1, 3072, 0, 1, 32618},
                     "UTM 18|"};
  std::int32_t label = 70000;
  write_labels(folder / "a.tif", {&label, 1, 1}, &tags);
  const Image image = read_image(folder / "a.tif");
  ASSERT_TRUE(image.georeferencing);
  EXPECT_TRUE(*image.georeferencing == tags);
  EXPECT_EQ(values_of(image), Values{70000});
}

TEST_F(Labels, WhatDoesNotFitIsRefused) {
  for (std::int32_t label : {65535, 65536, -2}) {
    EXPECT_TRUE(fails_with([&] { write_labels(folder / "a.png", {&label, 1, 1}); },
                           "a.png: label " + std::to_string(label)));
  }
  EXPECT_EQ(file_count(), 0);
  EXPECT_TRUE(fails_with([] { label_format("a.jpg"); }, ".npy, .png, .tif"));
  EXPECT_TRUE(fails_with([] { check_picture_format("a.npy"); }, ".png, .jpg"));
}

TEST_F(Labels, OtherToolsImagesAreRead) {
  const cv::Mat grey = (cv::Mat_<std::uint8_t>(1, 2) << 3, 255);
  EXPECT_EQ(read_labels(save(encode(".png", grey))).labels, (std::vector{3, 255}));
  EXPECT_TRUE(fails_with([&] { read_labels(save(encode(".jpg", grey))); }, "JPEG"));
  EXPECT_TRUE(fails_with([&] { read_labels(save(encode_noise(".png", CV_8UC3))); }, "3 channels"));
}

TEST_F(Labels, PicturesShowTheirPixels) {
  const Values values = noise(97 * 61 * 3, 255);
  const std::vector<std::uint8_t> rgb(values.begin(), values.end());
  write_picture(folder / "a.png", rgb.data(), 97, 61);
  write_picture(folder / "a.JPG", rgb.data(), 97, 61);
  EXPECT_EQ(values_of(cv::imread(folder / "a.png")), values);
  EXPECT_GT(cv::PSNR(cv::imread(folder / "a.JPG"), cv::imread(folder / "a.png")), 28);
}

}  // namespace
}  // namespace felzen::io
