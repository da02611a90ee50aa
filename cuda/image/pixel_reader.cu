#include "cuda/image/pixel_reader.hpp"

#include <algorithm>

#include "cuda/image/plane_blur.cuh"
#include "cuda/runtime/vectorised_for_each.cuh"

namespace felzen {
namespace {

template <class Pixel>
struct Pack {
  const float* red;
  const float* green;
  const float* blue;
  Pixel* pixels;

  FELZEN_HD void operator()(std::size_t i) const {
    const u32 bits = Pixel::of(red[i], green[i], blue[i]).bits;
    pixels[i].bits = is_masked(red[i]) ? Pixel::kMasked : bits;
  }
};

}  // namespace

PixelReader::PixelReader(Executor& executor)
    : executor_(executor),
      gaussian_(executor),
      scratch_(executor.space()),
      levels_(executor.space()),
      rgb_(executor.space()),
      lab_(executor.space()) {}

Planes PixelReader::planes(const MethodImage& image, const Options& options) {
  const Executor::Stage stage(executor_, "blur");
  const Source& shape = image.shape;
  const Blur blur = gaussian_.prepare(options.sigma, options.convention);
  const std::size_t pixels = shape.pixels();
  float* const levels = levels_.reserve(pixels * shape.colours);
  if (!executor_.on_gpu()) blur_on_cpu(*image.calibrated, blur, levels);
#if FELZEN_CUDA
  for (int channel = 0; executor_.on_gpu() && channel < shape.colours; ++channel)
    enqueue_plane_blur(
        executor_.stream(), shape.pixels(),
        {image.calibrated, channel, blur, scratch_.reserve(pixels), levels + channel * pixels});
#endif
  return {levels, shape.width, shape.height, shape.colours};
}

void PixelReader::blur_on_cpu(const Source& source, const Blur& blur, float* levels) {
  constexpr int kColumns = 512;
  constexpr int kRows = 64;
  ThreadPool& pool = executor_.pool();
  rows_.prepare(source, blur, pool);
  const std::size_t band_size = std::size_t{kColumns} * (kRows + 2 * blur.radius) + kRowPadding;
  const std::size_t per_worker =
      band_size + kColumns + kRowPadding + RowBlur::scratch_size(blur, kColumns);
  scratch_.reserve(per_worker * pool.threads());
  const std::size_t across = divide_up(source.width, kColumns);
  pool.run(across * divide_up(source.height, kRows), [&](std::size_t tile, int worker) {
    const int left = int(tile % across) * kColumns;
    const int top = int(tile / across) * kRows;
    const int columns = std::min(kColumns, source.width - left);
    const int rows = std::min(kRows, source.height - top);
    float* const band = scratch_.data() + worker * per_worker;
    float* const line = band + band_size;
    for (int channel = 0; channel < source.colours; ++channel) {
      rows_.read(channel, left, columns, top - blur.radius, rows + 2 * blur.radius, band,
                 line + kColumns + kRowPadding);
      std::fill_n(band + columns * (rows + 2 * blur.radius), kRowPadding, 0.f);
      float* const plane = levels + std::size_t(channel) * source.pixels();
      for (int y = 0; y < rows; ++y) {
        blur_rows(blur, source.may_be_masked(), band + (y + blur.radius) * columns, 0, columns,
                  columns, 1, line, 0);
        std::copy_n(line, columns, plane + std::size_t(top + y) * source.width + left);
      }
    }
  });
}

template <class Pixel>
PixelMap<Pixel> PixelReader::pack(const MethodImage& image, const Options& options,
                                  Buffer<Pixel>& buffer) {
  const Planes from = planes(image, options);
  const Executor::Stage stage(executor_, "colour");
  const int step = from.colours >= 3;
  Pixel* const pixels = buffer.reserve(from.pixels());
  for_each_vectorised(executor_, from.pixels(),
                      Pack<Pixel>{from.plane(0), from.plane(step), from.plane(2 * step), pixels});
  return {pixels, from.width, from.height};
}

PixelMap<Rgb> PixelReader::rgb(const MethodImage& image, const Options& options) {
  require_grey_or_rgb(image, options);
  return preview(image, options);
}

PixelMap<Rgb> PixelReader::preview(const MethodImage& image, const Options& options) {
  return pack(image, options, rgb_);
}

PixelMap<Lab> PixelReader::lab(const MethodImage& image, const Options& options) {
  require_grey_or_rgb(image, options);
  return pack(image, options, lab_);
}

}  // namespace felzen
