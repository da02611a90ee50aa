#include "host/jobs/large/pooled_tables.hpp"

#include <algorithm>
#include <climits>
#include <cmath>
#include <ranges>

namespace felzen::jobs {
namespace {

ImageView rows_of(ImageView image, int top, int count) {
  image.strides = image.actual_strides();
  image.data = static_cast<const std::uint8_t*>(image.data) + top * image.strides->row;
  if (image.mask.data) image.mask.data += top * image.mask_strides().row;
  image.height = count;
  return image;
}

}  // namespace

PooledTables::PooledTables(int segments, int start_label, int channels, bool with_borders,
                           int threads)
    : start_label_(start_label), with_borders_(with_borders), analyzer_({Device::cpu(), threads}) {
  const std::size_t cells = std::size_t(segments) * channels;
  regions = {std::vector(segments, Region{.x_min = INT_MAX, .y_min = INT_MAX}),
             channels,
             std::vector(cells, 0.),
             std::vector(cells, 0.),
             std::vector(cells, HUGE_VAL),
             std::vector(cells, -HUGE_VAL)};
}

double PooledTables::bytes_needed(int segments, int channels, bool with_borders) {
  constexpr double kBordersPerSegment = 3.5;
  return segments * (sizeof(Region) + 4. * sizeof(double) * channels +
                     (with_borders ? 2 * kBordersPerSegment * sizeof(Border) : 0));
}

void PooledTables::add(const ImageView& image, const ConstLabelView& labels, int top) {
  const int shared = top > 0;
  const ConstLabelView own{labels.data + std::ptrdiff_t{shared} * labels.width, labels.width,
                           labels.height - shared};
  add_regions(analyzer_.statistics(rows_of(image, shared, own.height), own), top);
  for (int x = 0; shared && x < labels.width; ++x)
    if (own.data[x] >= 0 && own.data[x] == labels.data[x])
      regions.regions[own.data[x] - start_label_].perimeter -= 2;
  if (!with_borders_) return;
  add_borders(analyzer_.adjacency(image, labels), 1);
  if (shared)
    add_borders(analyzer_.adjacency(rows_of(image, 0, 1), {labels.data, labels.width, 1}), -1);
}

// Until `finish`, the centroids hold sums, and the deviations sums of squares.
void PooledTables::add_regions(const RegionTable& part, int top) {
  for (std::size_t from = 0; const Region& piece : part.regions) {
    const std::size_t row = piece.label - start_label_;
    Region& whole = regions.regions[row];
    const auto area = double(piece.area);
    const double share = area / double(whole.area + piece.area);
    for (std::size_t to = row * part.channels; to < (row + 1) * part.channels; ++to, ++from) {
      const double shift = part.means[from] - regions.means[to];
      regions.deviations[to] += part.deviations[from] * part.deviations[from] * area +
                                shift * shift * double(whole.area) * share;
      regions.means[to] += shift * share;
      regions.minima[to] = std::min(regions.minima[to], part.minima[from]);
      regions.maxima[to] = std::max(regions.maxima[to], part.maxima[from]);
    }
    whole = {piece.label,
             whole.area + piece.area,
             std::min(whole.x_min, piece.x_min),
             std::min(whole.y_min, top + piece.y_min),
             std::max(whole.x_max, piece.x_max),
             top + piece.y_max,
             whole.centroid_x + std::round(piece.centroid_x * area),
             whole.centroid_y + std::round(piece.centroid_y * area) + top * area,
             whole.perimeter + piece.perimeter};
  }
}

void PooledTables::add_borders(const BorderTable& part, int times) {
  for (const auto& [pair, contrast] : std::views::zip(part.pairs, part.contrasts))
    pieces_.push_back(
        {{pair.a, pair.b, times * pair.length}, double(times * pair.length) * contrast});
}

void PooledTables::finish() {
  for (std::size_t cell = 0; Region& region : regions.regions) {
    region.centroid_x /= double(region.area);
    region.centroid_y /= double(region.area);
    for (int c = 0; c < regions.channels; ++c, ++cell)
      regions.deviations[cell] = std::sqrt(regions.deviations[cell] / double(region.area));
  }
  std::ranges::sort(pieces_, {},
                    [](const Border& one) { return std::pair(one.pair.a, one.pair.b); });
  for (const auto& [pair, steps] : std::exchange(pieces_, {})) {
    if (borders.pairs.empty() || borders.pairs.back().a != pair.a ||
        borders.pairs.back().b != pair.b) {
      borders.pairs.push_back({pair.a, pair.b, 0});
      borders.contrasts.push_back(0);
    }
    borders.pairs.back().length += pair.length;
    borders.contrasts.back() += steps;
  }
  for (auto&& [pair, contrast] : std::views::zip(borders.pairs, borders.contrasts))
    contrast = std::max(contrast / double(pair.length), 0.);
}

}  // namespace felzen::jobs
