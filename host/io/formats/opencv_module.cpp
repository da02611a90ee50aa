#include "host/io/formats/opencv_module.hpp"

#include <felzen/error.hpp>
#include <felzen/opencv.hpp>
#include <opencv2/imgcodecs.hpp>

#include <iostream>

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

}  // namespace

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
