#include "cuda/image/pixel_reader.hpp"

#include <algorithm>

#include "cuda/image/plane_blur.cuh"
#include "cuda/image/principal_colours.hpp"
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

/// Takes one pixel from each of `count` equal stretches of the image, unmasked if there is one.
struct Sample {
  Planes from;
  float* samples;
  u32 count;

  FELZEN_HD void operator()(std::size_t i) const {
    const auto begin = u32(i * u64{from.pixels()} / count);
    const auto length = u32((i + 1) * u64{from.pixels()} / count - begin);
    u32 place = hash(hash(i) + i) % length;
    for (u32 tried = 1; tried < length && is_masked(from.levels[begin + place]); ++tried)
      place = place + 1 == length ? 0 : place + 1;
    for (int c = 0; c < from.colours; ++c)
      samples[i * from.colours + c] = from.plane(c)[begin + place];
  }
};

struct Project {
  Planes from;
  const float* weights;
  float* colours;

  FELZEN_HD void operator()(int y, int begin, int end) const {
    const std::size_t row = std::size_t(y) * from.width;
    for (int c = 0; c < 3; ++c) {
      const float* const own = weights + c * (from.colours + 1);
      float* const to = colours + std::size_t(c) * from.pixels() + row;
      for (int x = begin; x < end; ++x) to[x] = own[from.colours];
      for (int band = 0; band < from.colours; ++band)
        for (int x = begin; x < end; ++x) to[x] += own[band] * from.plane(band)[row + x];
    }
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

Planes PixelReader::colours(const MethodImage& image, const Options& options) {
  const Planes bands = planes(image, options);
  if (bands.colours == 1 || bands.colours == 3) return bands;
  const Executor::Stage stage(executor_, "bands");
  const u32 count = std::min(bands.pixels(), std::clamp(65536u / bands.colours, 1024u, 8192u));
  const std::size_t levels = std::size_t{count} * bands.colours;
  for_each(executor_, count, Sample{bands, samples_.reserve(levels), count});
  const float* const weights = executor_.send(
      projection_, principal_colours(executor_.fetch(samples_.data(), levels), bands.colours));
  for_each_span(executor_, bands.width, bands.height, 1,
                Project{bands, weights, projected_.reserve(3 * std::size_t{bands.pixels()})});
  return {projected_.data(), bands.width, bands.height, 3};
}

template <class Pixel>
PixelMap<Pixel> PixelReader::pack(const Planes& from, Buffer<Pixel>& buffer) {
  const Executor::Stage stage(executor_, "colour");
  const int step = from.colours >= 3;
  Pixel* const pixels = buffer.reserve(from.pixels());
  for_each_vectorised(executor_, from.pixels(),
                      Pack<Pixel>{from.plane(0), from.plane(step), from.plane(2 * step), pixels});
  return {pixels, from.width, from.height};
}

PixelMap<Rgb> PixelReader::rgb(const MethodImage& image, const Options& options) {
  return pack(colours(image, options), rgb_);
}

PixelMap<Rgb> PixelReader::preview(const MethodImage& image, const Options& options) {
  return pack(planes(image, options), rgb_);
}

PixelMap<Lab> PixelReader::lab(const MethodImage& image, const Options& options) {
  return pack(colours(image, options), lab_);
}

}  // namespace felzen
