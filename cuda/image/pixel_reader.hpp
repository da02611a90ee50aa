#pragma once

#include <felzen/options.hpp>

#include "cuda/core/colour.hpp"
#include "cuda/image/gaussian.hpp"
#include "host/base/text.hpp"
#include "host/blur/row_blur.hpp"

namespace felzen {

/// One image of a job.
struct MethodImage {
  Source shape;              ///< For the host to look at. An automatic range is not set in it.
  const Source* calibrated;  ///< In the executor's memory.
};

/// Packed pixels in an executor's memory.
template <class Pixel>
struct PixelMap {
  const Pixel* data;
  int width;
  int height;

  FELZEN_HD u32 pixels() const { return u32(width) * u32(height); }
  FELZEN_HD const Pixel* row(int y) const { return data + std::size_t(y) * width; }
};

/// Levels in 0..255 units, one packed plane per channel, and NaN where they are masked.
struct Planes {
  const float* levels;
  int width;
  int height;
  int colours;

  FELZEN_HD u32 pixels() const { return u32(width) * u32(height); }
  FELZEN_HD const float* plane(int channel) const {
    return levels + std::size_t(channel) * pixels();
  }
};

/// Reads an image of any type and layout, blurred by `Options::sigma` exactly as FH blurs it.
/// Each result is in the executor's memory until the next call of its kind.
class PixelReader {
 public:
  explicit PixelReader(Executor& executor);

  Planes planes(const MethodImage& image, const Options& options);
  /// One plane or three: any other number of bands gives its `principal_colours`, after a wait.
  Planes colours(const MethodImage& image, const Options& options);
  /// These two clip `colours` to 0..255, take grey as R = G = B, and overwrite the planes.
  PixelMap<Rgb> rgb(const MethodImage& image, const Options& options);
  PixelMap<Lab> lab(const MethodImage& image, const Options& options);
  /// Like `rgb`, but never waits: the first three channels, or else the first as grey.
  PixelMap<Rgb> preview(const MethodImage& image, const Options& options);

 private:
  template <class Pixel>
  PixelMap<Pixel> pack(const Planes& from, Buffer<Pixel>& buffer);
  void blur_on_cpu(const Source& source, const Blur& blur, float* levels);

  Executor& executor_;
  Gaussian gaussian_;
  RowBlur rows_;
  Buffer<float> scratch_;
  Buffer<float> levels_;
  Buffer<float> samples_{executor_.space()};
  Buffer<float> projection_{executor_.space()};
  Buffer<float> projected_{executor_.space()};
  Buffer<Rgb> rgb_;
  Buffer<Lab> lab_;
};

}  // namespace felzen
