#include "host/methods/supervoxels.hpp"

#include <felzen/merge_tree.hpp>

#include "cuda/methods/volume/faces.hpp"
#include "cuda/methods/volume/supervoxels.hpp"
#include "cuda/primitives/components.hpp"
#include "host/base/radix_sort.hpp"

namespace felzen::volume {
namespace {

// The parts of a cluster's pieces lie in different slices. Once those are joined, a piece that is
// too small joins the neighbour with which it shares the most faces.
std::vector<i32> join_parts(std::span<const Adjacency> faces, std::span<const u32> areas,
                            std::span<const i32> clusters, double least_size) {
  MergeTree parts(u32(areas.size()));
  for (const Adjacency& pair : faces)
    if (clusters[pair.a] == clusters[pair.b]) parts.join(pair.a, pair.b);
  std::vector<i32> labels = parts.cut();

  std::vector<u32> sizes(parts.regions());
  for (std::size_t part = 0; part < areas.size(); ++part) sizes[labels[part]] += areas[part];
  std::vector<Adjacency> all;
  for (const Adjacency& pair : faces) {
    const auto [a, b] = std::minmax(labels[pair.a], labels[pair.b]);
    if (a != b && lesser(sizes[a], sizes[b]) < least_size) all.push_back({a, b, pair.length});
  }
  sort_by_halves(all, [](const Adjacency& pair) { return u64(pair.a) << 32 | u32(pair.b); });
  std::vector<Adjacency> borders;
  for (const Adjacency& pair : all) {
    if (!borders.empty() && borders.back().a == pair.a && borders.back().b == pair.b)
      borders.back().length += pair.length;
    else
      borders.push_back(pair);
  }
  radix_sort(borders, [](const Adjacency& pair) { return ~u32(pair.length); });
  MergeTree joined(parts.regions());
  for (const Adjacency& pair : borders) {
    u32 kept = joined.find(pair.a);
    u32 gone = joined.find(pair.b);
    if (sizes[kept] < sizes[gone]) std::swap(kept, gone);
    if (kept == gone || sizes[gone] >= least_size) continue;
    joined.join(kept, gone);
    sizes[kept] += sizes[gone];
  }
  const std::vector<i32> numbers = joined.cut();
  for (i32& label : labels) label = numbers[label];
  return labels;
}

}  // namespace

void find_supervoxels(Executor& executor, const Voxels& voxels, const Slic& settings,
                      const LabelTarget& target) {
  const Planes& planes = voxels.planes;
  Buffer<i32> clusters(executor.space());
  const LabelMap map{clusters.reserve(planes.pixels()), planes.width, planes.height};
  const Clusters found = cluster_voxels(executor, voxels, settings, clusters.data());

  const Executor::Stage stage(executor, "fragments");
  ComponentFinder finder(executor);
  finder.find(map, 4, {target.labels, target.count});
  const auto count = u32(executor.fetch(target.count));
  if (count == 0) return;
  const LabelMap parts{target.labels, planes.width, planes.height};
  const Parts measured = measure_parts(executor, parts, count, map);
  const double least_size = settings.min_size_factor.value_or(0.25) * found.mean_size;
  std::vector<i32> labels = measured.clusters;
  if (settings.connected) {
    labels = join_parts(shared_faces(executor, parts, voxels.lengths[kZ]), measured.areas,
                        measured.clusters, least_size);
  } else {
    std::vector<u32> numbers(found.count, kNone);
    i32 used = 0;
    number_in_order(labels.data(), count, {labels.data(), &used},
                    [&](i32 cluster) -> u32& { return numbers[cluster]; });
  }
  const i32 segments = std::ranges::max(labels) + 1;
  for (i32& label : labels) label += target.start_label;
  labels.push_back(segments);
  Buffer<i32> table(executor.space());
  Renumberer(executor).look_up(parts, executor.send(table, labels), target.labels);
  executor.copy(target.count, table.data() + count, 1);
  executor.wait();
}

}  // namespace felzen::volume
