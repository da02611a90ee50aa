#include <gtest/gtest.h>

#include <opencv2/imgcodecs.hpp>
#include <opencv2/ximgproc/segmentation.hpp>

#include <felzen/opencv.hpp>

#include "tests/support/oracle.hpp"

namespace felzen::test {
namespace {

Labels to_labels(const cv::Mat& matrix) { return {matrix.begin<int>(), matrix.end<int>()}; }

cv::Mat crop() { return cv::imread(FELZEN_SAMPLE)(cv::Rect(700, 300, 321, 243)); }

TEST(OpenCvAdapter, ReadsACropInBgrOrderWithAMask) {
  const cv::Mat bgr = crop();
  cv::Mat mask(bgr.size(), CV_8UC1, cv::Scalar(255));
  mask.colRange(0, 30) = 0;
  Picture rgb = paint(bgr.cols, bgr.rows, 3,
                      [&](int x, int y, int c) { return bgr.at<cv::Vec3b>(y, x)[2 - c]; });
  rgb.mask.assign(mask.begin<uchar>(), mask.end<uchar>());
  Segmenter segmenter;
  EXPECT_EQ(to_labels(segment(segmenter, bgr, mask)), oracle(rgb.view(), {}));
  EXPECT_THROW(segment(segmenter, cv::Mat()), InvalidInput);
  EXPECT_THROW(segment(segmenter, bgr, bgr), InvalidInput);
}

TEST(OpenCvAdapter, ProposesRectanglesWhoseWidthsCountBothEnds) {
  const cv::Mat image = crop();
  const auto search = createSelectiveSearchSegmentation();
  search->setBaseImage(image);
  search->switchToSelectiveSearchFast();
  std::vector<cv::Rect> rectangles;
  search->process(rectangles);
  EXPECT_EQ(rectangles.size(), SelectiveSearch().propose(view_of(image)).boxes.size());
  EXPECT_TRUE(std::ranges::contains(rectangles, cv::Rect(0, 0, image.cols, image.rows)));
}

// Without a blur there is no rounding to differ in, and without a size pass no order of ties.
TEST(OpenCvAdapter, GivesOpenCvsOwnLabels) {
  for (const int depth : {CV_8U, CV_16U, CV_32F}) {
    cv::Mat image;
    crop().convertTo(image, depth);
    cv::Mat theirs;
    cv::ximgproc::segmentation::createGraphSegmentation(0, 200, 0)->processImage(image, theirs);
    const auto segmentation = createGraphSegmentation();
    segmentation->setSigma(0);
    segmentation->setK(200);
    segmentation->setMinSize(0);
    cv::Mat ours;
    segmentation->processImage(image, ours);
    EXPECT_EQ(to_labels(ours), to_labels(theirs));
  }
}

TEST(OpenCvAdapter, HasOpenCvsDefaultsAndBlur) {
  const auto ours = createGraphSegmentation();
  const auto theirs = cv::ximgproc::segmentation::createGraphSegmentation();
  EXPECT_EQ(ours->getSigma(), theirs->getSigma());
  EXPECT_EQ(ours->getK(), theirs->getK());
  EXPECT_EQ(ours->getMinSize(), theirs->getMinSize());
  cv::Mat our_labels;
  cv::Mat their_labels;
  ours->processImage(crop(), our_labels);
  theirs->processImage(crop(), their_labels);
  EXPECT_GT(cv::countNonZero(our_labels == their_labels), 0.99 * double(our_labels.total()));
}

}  // namespace
}  // namespace felzen::test
