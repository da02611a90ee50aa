#include "host/jobs/memory_need.hpp"

#include <algorithm>

#include <felzen/methods.hpp>

namespace felzen::jobs {
namespace {

constexpr double kMergingBytesPerPixel = 100;

// Each buffer is rounded up to huge pages.
constexpr double kRoundingBytes = 24 << 20;

double workspace_per_pixel(const Settings& settings, int channels) {
  const Options& options = settings.first();
  double bytes = method_info(options.method).most_bytes_per_pixel;
  const bool merges = options.merges() || settings.reading.markers;
  if (!settings.band_ranges.empty()) bytes += 4.0 * channels + 8;
  if (merges) bytes += kMergingBytesPerPixel;
  // Plain FH blurs tile by tile, unless the blur is wide.
  if (!options.is_plain_fh() || merges || options.sigma > 15) bytes += 4.0 * channels;
  return bytes;
}

}  // namespace

double most_bytes_needed(const io::Extent& extent, const Settings& settings, int threads) {
  const ImageView& shape = extent.shape;
  const auto pixels = double(shape.pixels());
  const double image = pixels * shape.channels * double(sample_bytes(shape.type));
  // A decoder may hold coefficients, a canvas or a turned copy beside the image.
  const double reading = 4 * image;
  const auto scales = double(settings.variants.size());
  const double copy_of_nodes = scales > 1 ? 9 : 0;
  const double segmenting = image + pixels * (1 + 4 * scales + copy_of_nodes +
                                              workspace_per_pixel(settings, shape.channels));
  return std::max(reading, segmenting) + double(extent.decoder_bytes) +
         double(threads * kBytesPerThread) + kRoundingBytes;
}

}  // namespace felzen::jobs
