#include <opencv2/ximgproc/segmentation.hpp>

#include "bench/comparison.hpp"

// A `felzen::bench::Peer`.
extern "C" void felzen_opencv_peer(const felzen::ImageView& image, const felzen::Options& options,
                                   std::int32_t* labels) {
  cv::setNumThreads(1);
  const cv::Mat pixels(image.height, image.width, CV_8UC3, const_cast<void*>(image.data));
  cv::Mat output(image.height, image.width, CV_32SC1, labels);
  cv::ximgproc::segmentation::createGraphSegmentation(options.sigma, options.k, options.min_size)
      ->processImage(pixels, output);
}
