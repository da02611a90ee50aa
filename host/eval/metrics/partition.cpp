#include "host/eval/metrics/partition.hpp"

#include <algorithm>
#include <numeric>
#include <unordered_map>

namespace felzen::eval {

Partition::Partition(std::span<const std::int32_t> labels, int width, int height)
    : width(width), height(height), run_at(labels.size()) {
  std::unordered_map<std::int32_t, int> numbers;
  std::vector<int> places;
  for (int start = 0, end = 0; start < pixels(); start = end) {
    while (end < pixels() && labels[end] == labels[start]) ++end;
    const int region = numbers.try_emplace(labels[start], regions()).first->second;
    if (region == regions()) {
      areas.push_back(0);
      places.push_back(0);
    }
    areas[region] += end - start;
    ++places[region];
    std::fill(run_at.begin() + start, run_at.begin() + end, Run{region, end});
  }
  run_starts.resize(std::reduce(places.begin(), places.end()));
  std::exclusive_scan(places.begin(), places.end(), places.begin(), 0);
  for (int start = 0; start < pixels(); start = run_at[start].end)
    run_starts[places[run_at[start].region]++] = start;
}

std::vector<Overlap> overlaps(const Partition& ours, const Partition& theirs) {
  std::vector<Overlap> found;
  std::vector<int> latest(theirs.regions(), -1);
  for (const int start : ours.run_starts) {
    const auto [region, end] = ours.run_at[start];
    for (int pixel = start; pixel < end;) {
      const Partition::Run other = theirs.run_at[pixel];
      int& place = latest[other.region];
      if (place < 0 || found[place].ours != region) {
        place = int(found.size());
        found.push_back({region, other.region, 0});
      }
      found[place].pixels += std::min(end, other.end) - pixel;
      pixel = other.end;
    }
  }
  return found;
}

}  // namespace felzen::eval
