#include <felzen/proposals.hpp>

#include <array>

#include "host/api/searcher.hpp"
#include "host/graph/proposals/ranking.hpp"

namespace felzen {

double Box::overlap(const Box& other) const {
  const Box shared{std::max(x_min, other.x_min), std::max(y_min, other.y_min),
                   std::min(x_max, other.x_max), std::min(y_max, other.y_max)};
  if (shared.x_min > shared.x_max || shared.y_min > shared.y_max) return 0;
  return double(shared.area()) / double(area() + other.area() - shared.area());
}

SearchOptions::Mode parse_search_mode(std::string_view name) {
  return SearchOptions::Mode(place_of("mode", std::array{"single", "fast", "quality"}, name));
}

SearchOptions::Ranking parse_ranking(std::string_view name) {
  return SearchOptions::Ranking(place_of("ranking", std::array{"learned", "random"}, name));
}

std::vector<u8> Proposals::mask(std::size_t i) const {
  if (i >= boxes.size()) throw InvalidInput("there is no proposal " + to_text(i));
  if (extents.empty()) throw InvalidInput("masks were not asked for");
  const auto [map, order, begin, end] = extents[i];
  std::vector<u8> inside(std::size_t(width) * height);
  for (int y = boxes[i].y_min; y <= boxes[i].y_max; ++y) {
    for (int x = boxes[i].x_min; x <= boxes[i].x_max; ++x) {
      const std::size_t pixel = std::size_t(y) * width + x;
      const i32 leaf = maps[map][pixel];
      inside[pixel] = leaf >= 0 && orders[order][leaf] - begin < end - begin;
    }
  }
  return inside;
}

class SelectiveSearch::Impl : public Searcher {
  using Searcher::Searcher;
};

SelectiveSearch::SelectiveSearch(const Placement& placement)
    : impl_(std::make_unique<Impl>(placement)) {}
SelectiveSearch::SelectiveSearch(SelectiveSearch&&) noexcept = default;
SelectiveSearch& SelectiveSearch::operator=(SelectiveSearch&&) noexcept = default;
SelectiveSearch::~SelectiveSearch() = default;

Proposals SelectiveSearch::propose(const ImageView& image, const SearchOptions& options,
                                   Stream stream) {
  if (options.max_boxes < 0) throw InvalidInput("max_boxes must not be negative");
  auto [groupings, maps] = impl_->search(image, options, stream);
  const proposals::Ranking ranking(groupings, image.width, image.height, options.seed);
  Proposals result{.width = image.width, .height = image.height, .maps = std::move(maps)};
  for (const u32 i :
       ranking.order(options.ranking, options.max_boxes ? options.max_boxes : kNone)) {
    const proposals::Candidate& candidate = ranking.candidates()[i];
    const proposals::Grouping& grouping = groupings[candidate.grouping];
    const proposals::Group& group = grouping.groups[candidate.group];
    result.boxes.push_back(group.box);
    result.areas.push_back(group.area);
    if (options.masks)
      result.extents.push_back(
          {grouping.map, candidate.grouping, group.begin, group.begin + group.leaves});
  }
  for (proposals::Grouping& grouping : groupings)
    if (options.masks) result.orders.push_back(std::move(grouping.order));
  return result;
}

}  // namespace felzen
