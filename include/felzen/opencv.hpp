// cv::Mat in and out. This header is all of the adapter, so the library itself links no OpenCV.
#pragma once

#include <opencv2/core.hpp>

#include <felzen/proposals.hpp>
#include <felzen/segmenter.hpp>

namespace felzen {

/// Views a matrix as OpenCV's codecs fill it: BGR order, and a fourth channel is alpha.
/// `mask` is empty, or CV_8UC1 with zero where pixels are masked out.
inline ImageView view_of(const cv::Mat& image, const cv::Mat& mask = {}) {
  constexpr SampleType kByDepth[] = {SampleType::u8,  SampleType::i8,  SampleType::u16,
                                     SampleType::i16, SampleType::i32, SampleType::f32,
                                     SampleType::f64};
  if (image.empty() || image.dims != 2 || image.depth() > CV_64F)
    throw InvalidInput("a matrix must have two dimensions, pixels, and no 16-bit floats");
  if (!mask.empty() && (mask.type() != CV_8UC1 || mask.size() != image.size()))
    throw InvalidInput("a mask must be CV_8UC1, of the image's size");
  return {.data = image.data,
          .width = image.cols,
          .height = image.rows,
          .channels = image.channels(),
          .type = kByDepth[image.depth()],
          .order = ChannelOrder::bgr,
          .strides = Strides{std::ptrdiff_t(image.step[0]), std::ptrdiff_t(image.elemSize()),
                             std::ptrdiff_t(image.elemSize1())},
          .alpha = image.channels() == 4,
          .mask = {mask.data, Strides{std::ptrdiff_t(mask.step[0]), 1, 0}}};
}

/// Returns CV_32SC1 labels.
inline cv::Mat segment(Segmenter& segmenter, const ImageView& image) {
  cv::Mat labels(image.height, image.width, CV_32SC1);
  segmenter.segment(image, {labels.ptr<std::int32_t>(), image.width, image.height});
  return labels;
}

inline cv::Mat segment(Segmenter& segmenter, const cv::Mat& image, const cv::Mat& mask = {}) {
  return segment(segmenter, view_of(image, mask));
}

/// Stands in for cv::ximgproc::segmentation::GraphSegmentation. Like it, this uses 4 neighbours,
/// OpenCV's blur, and every channel's values as they are.
class GraphSegmentation {
 public:
  GraphSegmentation(const Options& options, const Placement& placement)
      : segmenter_(options, placement) {}

  void processImage(cv::InputArray source, cv::OutputArray labels) {
    const cv::Mat pixels = source.getMat();
    ImageView image = view_of(pixels);
    image.order = ChannelOrder::rgb;  // OpenCV sums channels in memory order.
    image.alpha = false;
    image.range = ValueRange::between(0, 255);
    segment(segmenter_, image).copyTo(labels);
  }

  double getSigma() const { return segmenter_.options().sigma; }
  float getK() const { return segmenter_.options().k; }
  int getMinSize() const { return segmenter_.options().min_size; }
  void setSigma(double sigma) { set(&Options::sigma, float(sigma)); }
  void setK(float k) { set(&Options::k, k); }
  void setMinSize(int min_size) { set(&Options::min_size, min_size); }

 private:
  template <class T>
  void set(T Options::* field, T value) {
    Options options = segmenter_.options();
    options.*field = value;
    segmenter_.set_options(options);
  }

  Segmenter segmenter_;
};

inline cv::Ptr<GraphSegmentation> createGraphSegmentation(double sigma = 0.5, float k = 300,
                                                          int min_size = 100,
                                                          const Placement& placement = {}) {
  return cv::makePtr<GraphSegmentation>(Options{.sigma = float(sigma),
                                                .k = k,
                                                .min_size = min_size,
                                                .connectivity = 4,
                                                .convention = Convention::opencv},
                                        placement);
}

/// Stands in for cv::ximgproc::segmentation::SelectiveSearchSegmentation, with its three ready-made
/// settings. Where no scales are given, they are the paper's and not OpenCV's.
class SelectiveSearchSegmentation {
 public:
  explicit SelectiveSearchSegmentation(const Placement& placement) : search_(placement) {}

  void setBaseImage(cv::InputArray image) { image.copyTo(image_); }
  void switchToSingleStrategy(int k = 200, float sigma = 0.8f) {
    switch_to(SearchOptions::Mode::single, k, 0, 1, sigma);
  }
  void switchToSelectiveSearchFast() { options_ = {SearchOptions::Mode::fast}; }
  void switchToSelectiveSearchFast(int base_k, int inc_k = 150, float sigma = 0.8f) {
    switch_to(SearchOptions::Mode::fast, base_k, inc_k, 3, sigma);
  }
  void switchToSelectiveSearchQuality() { options_ = {SearchOptions::Mode::quality}; }
  void switchToSelectiveSearchQuality(int base_k, int inc_k = 150, float sigma = 0.8f) {
    switch_to(SearchOptions::Mode::quality, base_k, inc_k, 5, sigma);
  }

  /// Best first.
  void process(std::vector<cv::Rect>& rects) {
    rects.clear();
    for (const Box& box : search_.propose(view_of(image_), options_).boxes)
      rects.emplace_back(cv::Point(box.x_min, box.y_min), cv::Point(box.x_max + 1, box.y_max + 1));
  }

 private:
  void switch_to(SearchOptions::Mode mode, int base_k, int inc_k, int count, float sigma) {
    options_ = {.mode = mode, .sigma = sigma};
    for (int i = 0; i < count; ++i) options_.scales.push_back(float(base_k + i * inc_k));
  }

  SelectiveSearch search_;
  SearchOptions options_;
  cv::Mat image_;
};

inline cv::Ptr<SelectiveSearchSegmentation> createSelectiveSearchSegmentation(
    const Placement& placement = {}) {
  return cv::makePtr<SelectiveSearchSegmentation>(placement);
}

}  // namespace felzen
