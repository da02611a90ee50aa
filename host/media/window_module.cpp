// The live window, on OpenCV's highgui.
#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <opencv2/highgui.hpp>
#include <opencv2/imgproc.hpp>
#include <utility>

#include <felzen/error.hpp>

#include "host/media/media.hpp"

namespace felzen::media {
namespace {

constexpr const char* kTitle = "felzen";

/// A trackbar. Until it is moved it keeps its initial value, which its steps may not hit.
class Slider {
 public:
  Slider(const char* name, float initial, float step, int least_steps)
      : name_(name),
        initial_(initial),
        step_(step),
        start_(int(std::lround(std::min(initial / step, 1e9f)))) {
    cv::createTrackbar(name_, kTitle, nullptr, std::max(least_steps, start_));
    cv::setTrackbarPos(name_, kTitle, start_);
  }

  float value() const {
    const int position = cv::getTrackbarPos(name_, kTitle);
    return position == start_ || position < 0 ? initial_ : float(position) * step_;
  }

 private:
  const char* name_;
  float initial_;
  float step_;
  int start_;
};

class HighguiWindow final : public Window {
 public:
  explicit HighguiWindow(Sliders initial)
      : k_("k", initial.k, 1, 3000), sigma_("sigma x 10", initial.sigma, 0.1f, 50) {}
  ~HighguiWindow() override { cv::destroyAllWindows(); }

  void show(const std::uint8_t* rgb, int width, int height) override {
    cv::cvtColor(cv::Mat(height, width, CV_8UC3, const_cast<std::uint8_t*>(rgb)), bgr_,
                 cv::COLOR_RGB2BGR);
    cv::imshow(kTitle, bgr_);
    if (std::exchange(sized_, true)) return;
    const double shrink = std::min({1.0, 1280.0 / width, 720.0 / height});
    cv::resizeWindow(kTitle, int(width * shrink), int(height * shrink));
  }

  std::optional<Sliders> poll() override {
    constexpr int kEscape = 27;
    const int key = cv::waitKey(1);
    if (key == 'q' || key == kEscape || cv::getWindowProperty(kTitle, cv::WND_PROP_VISIBLE) == 0)
      return {};
    return Sliders{k_.value(), sigma_.value()};
  }

 private:
  Slider k_;
  Slider sigma_;
  cv::Mat bgr_;
  bool sized_ = false;
};

std::unique_ptr<Window> open_window(Sliders initial) {
  // Without a display the toolkit aborts the process.
  if (!std::getenv("DISPLAY") && !std::getenv("WAYLAND_DISPLAY"))
    throw Error("--show needs a display, but DISPLAY is not set");
  cv::namedWindow(kTitle, int{cv::WINDOW_NORMAL} | int{cv::WINDOW_GUI_NORMAL});
  return std::make_unique<HighguiWindow>(initial);
}

}  // namespace
}  // namespace felzen::media

extern "C" const felzen::media::WindowModule felzen_window_module = {felzen::media::open_window};
