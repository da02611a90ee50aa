#include "cuda/methods/channels/split.hpp"

#include "cuda/runtime/for_each.cuh"

namespace felzen::channels {
namespace {

FELZEN_HD Source one_channel(Source image, int channel) {
  const int stored = image.stored_channel(channel);
  image.data += stored * image.strides.channel;
  image.strides.channel *= image.colours - stored;  // So that the next channel is still alpha.
  image.colours = 1;
  return image;
}

struct SplitChannels {
  const Source* image;
  int first;
  Source* channels;

  FELZEN_HD void operator()(std::size_t i) const {
    channels[i] = one_channel(*image, first + int(i));
  }
};

}  // namespace

void split(Executor& executor, const MethodImage& image, int first, std::span<Source> shapes,
           Source* calibrated) {
  for (std::size_t i = 0; i < shapes.size(); ++i)
    shapes[i] = one_channel(image.shape, first + int(i));
  for_each(executor, shapes.size(), SplitChannels{image.calibrated, first, calibrated});
}

}  // namespace felzen::channels
