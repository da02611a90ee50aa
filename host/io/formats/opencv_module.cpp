#include "host/io/formats/opencv_module.hpp"

#include <felzen/error.hpp>
#include <felzen/opencv.hpp>
#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>

#include <iostream>
#include <map>

namespace {

thread_local bool decoding = false;

// imdecode prints its failures to std::cerr. This drops them, and passes on what other code prints.
class QuietWhileDecoding : public std::streambuf {
 public:
  QuietWhileDecoding() : original_(std::cerr.rdbuf(this)) {}
  QuietWhileDecoding(const QuietWhileDecoding&) = delete;
  QuietWhileDecoding& operator=(const QuietWhileDecoding&) = delete;
  ~QuietWhileDecoding() override { std::cerr.rdbuf(original_); }

 protected:
  std::streamsize xsputn(const char* text, std::streamsize size) override {
    return decoding ? size : original_->sputn(text, size);
  }
  int overflow(int letter) override {
    return decoding || letter == traits_type::eof() ? 0 : original_->sputc(letter);
  }
  int sync() override { return original_->pubsync(); }

 private:
  std::streambuf* original_;
};

cv::Mat decode_quietly(const std::uint8_t* file, int size) {
  static QuietWhileDecoding filter;
  struct Scope {
    Scope() { decoding = true; }
    ~Scope() { decoding = false; }
  } const scope;
  try {
    return cv::imdecode(cv::_InputArray(file, size), cv::IMREAD_UNCHANGED);
  } catch (const cv::Exception& error) {
    if (error.code == cv::Error::StsNoMem) throw std::bad_alloc();
    if (error.func == "validateInputImageSize") {
      throw felzen::Error("the image is empty or past the size limit");
    }
    throw felzen::Error("cannot decode: " + error.err);
  }
}

cv::Mat mat_of(const felzen::ImageView& view) {
  using enum felzen::SampleType;
  const std::map<felzen::SampleType, int> depths = {
      {u8, CV_8U}, {u16, CV_16U}, {f32, CV_32F}, {f64, CV_64F}};
  if (view.channels > CV_CN_MAX) throw felzen::Error("too many channels to resize");
  return {view.height, view.width, CV_MAKETYPE(depths.at(view.type), view.channels),
          const_cast<void*>(view.data), std::size_t(view.actual_strides().row)};
}

}  // namespace

void felzen_opencv_resize(const felzen::ImageView& from, const felzen::ImageView& to) {
  const cv::Mat source = mat_of(from);
  const cv::Mat target = mat_of(to);
  const int rule =
      to.width <= from.width && to.height <= from.height ? cv::INTER_AREA : cv::INTER_LINEAR;
  if (from.channels <= 4) {
    cv::resize(source, target, target.size(), 0, 0, rule);
    return;
  }
  // Averaging areas takes at most four channels at once.
  std::vector<cv::Mat> planes;
  cv::split(source, planes);
  for (cv::Mat& plane : planes) cv::resize(plane, plane, target.size(), 0, 0, rule);
  cv::merge(planes, target);
}

void felzen_opencv_write_text(const char* text, const felzen::ImageView& to) {
  const cv::Size size = cv::getTextSize(text, cv::FONT_HERSHEY_SIMPLEX, 1, 1, nullptr);
  const double scale = std::min(0.5 * to.height / size.height, 0.98 * to.width / size.width);
  cv::Mat target = mat_of(to);
  cv::putText(target, text, {0, to.height * 3 / 4}, cv::FONT_HERSHEY_SIMPLEX, scale, {0, 0, 0},
              std::max(int(1.6 * scale), 1), cv::LINE_AA);
}

void felzen_opencv_decode(const std::uint8_t* file, int size, felzen::io::Image* image) {
  const auto mat = std::make_shared<cv::Mat>(decode_quietly(file, size));
  if (mat->empty()) {
    throw felzen::Error("the file is truncated, corrupt, or of a variant that OpenCV cannot read");
  }
  image->pixels = {mat, mat->data};
  image->view = felzen::view_of(*mat);
  if (mat->channels() >= 3) return;
  image->view.order = felzen::ChannelOrder::rgb;
  image->view.alpha = mat->channels() == 2;
}
