// Selective search: boxes that are likely to hold objects. See docs/proposals.md.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include <felzen/device.hpp>
#include <felzen/error.hpp>
#include <felzen/image.hpp>

namespace felzen {

/// Both ends are inside it.
struct Box {
  int x_min = 0;
  int y_min = 0;
  int x_max = 0;
  int y_max = 0;

  constexpr std::int64_t area() const {
    return std::int64_t{x_max - x_min + 1} * (y_max - y_min + 1);
  }
  /// The intersection over the union.
  double overlap(const Box& other) const;
  auto operator<=>(const Box&) const = default;
};

struct SearchOptions {
  /// The paper's settings, with 1, 8 and 80 hierarchies.
  enum class Mode { single, fast, quality };
  /// By a score that was fitted to people's regions, or as in the paper, by depth times chance.
  enum class Ranking { learned, random };

  Mode mode = Mode::fast;
  Ranking ranking = Ranking::learned;
  std::uint32_t seed = 0;  ///< The same seed gives the same order on every device.
  int max_boxes = 0;       ///< 0 keeps all.
  float sigma = 0.8f;
  /// FH's scales, in place of the mode's. Each is also the minimum size, unless `min_size` is set.
  std::vector<float> scales{};
  int min_size = -1;
  bool masks = false;  ///< Keep what `Proposals::mask` needs, which is a label image per scale.
};

SearchOptions::Mode parse_search_mode(std::string_view name);
SearchOptions::Ranking parse_ranking(std::string_view name);

struct Proposals {
  /// Where a proposal's pixels are: those of `maps[map]` whose `orders[order]` is in begin..end-1.
  struct Extent {
    std::uint32_t map;
    std::uint32_t order;
    std::uint32_t begin;
    std::uint32_t end;
  };

  int width = 0;
  int height = 0;
  std::vector<Box> boxes;           ///< All different, best first.
  std::vector<std::int64_t> areas;  ///< Of the region in each box.
  // These are empty without `SearchOptions::masks`.
  std::vector<Extent> extents;
  std::vector<std::vector<std::int32_t>> maps;
  std::vector<std::vector<std::uint32_t>> orders;

  /// One byte per pixel of the image: 1 in proposal i's region, and 0 elsewhere.
  std::vector<std::uint8_t> mask(std::size_t i) const;
};

/// Keeps its workspace from image to image. Use one per thread.
class SelectiveSearch {
 public:
  explicit SelectiveSearch(const Placement& placement = {});
  SelectiveSearch(SelectiveSearch&&) noexcept;
  SelectiveSearch& operator=(SelectiveSearch&&) noexcept;
  ~SelectiveSearch();

  /// Waits for `stream`.
  Proposals propose(const ImageView& image, const SearchOptions& options = {}, Stream stream = {});

 private:
  class Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace felzen
