#include "host/eval/boxes.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <ranges>

#include "host/base/stopwatch.hpp"
#include "host/base/thread_pool.hpp"
#include "host/eval/files/box_file.hpp"
#include "host/eval/files/folders.hpp"
#include "host/eval/files/segmentations.hpp"
#include "host/io/file_error.hpp"

namespace felzen::eval {
namespace {

namespace fs = std::filesystem;

struct Case {
  fs::path truth;
  fs::path file;
  std::vector<Box> wanted{};
  std::vector<Box> proposed{};
  double ms = 0;
};

std::vector<Box> boxes_of(const StoredSegmentation& human) {
  constexpr int kLeastPixels = 400;
  std::map<std::int32_t, std::pair<Box, int>> regions;
  for (int y = 0; y < human.height; ++y) {
    const std::int32_t* const row = &human.labels[std::size_t(y) * human.width];
    for (int x = 0, end = 0; x < human.width; x = end) {
      while (end < human.width && row[end] == row[x]) ++end;
      auto& [box, pixels] = regions.try_emplace(row[x], Box{x, y, x, y}, 0).first->second;
      box = {std::min(box.x_min, x), box.y_min, std::max(box.x_max, end - 1), y};
      pixels += end - x;
    }
  }
  std::vector<Box> boxes;
  for (const auto& [label, region] : regions)
    if (label != kMaskedLabel && region.second >= kLeastPixels) boxes.push_back(region.first);
  return boxes;
}

void add_scores(const Case& item, BoxEvaluation& sums) {
  sums.regions += item.wanted.size();
  sums.boxes += double(item.proposed.size());
  for (const Box& wanted : item.wanted) {
    for (BoxEvaluation::Row& row : sums.rows) {
      double best = 0;
      for (const Box& box : item.proposed | std::views::take(row.first ? row.first : kNone))
        best = std::max(best, box.overlap(wanted));
      row.average_best_overlap += best;
      row.recall += best >= 0.5;
    }
  }
}

void search_in(Case& item, const Benchmark& benchmark, SelectiveSearch& search,
               const SearchOptions& options) {
  io::Image image = io::read_image(item.file, benchmark.reading);
  if (benchmark.range) image.view.range = *benchmark.range;
  const StoredSegmentation truth = read_segmentations(item.truth).front();
  if (truth.width != image.view.width || truth.height != image.view.height)
    throw io::FileError(item.file, "has another size than " + item.truth.string());
  const Stopwatch watch;
  item.proposed =
      io::naming_file(item.file, [&] { return search.propose(image.view, options); }).boxes;
  item.ms = watch.ms();
}

}  // namespace

std::vector<std::vector<Box>> human_boxes(const fs::path& truth) {
  return read_segmentations(truth) | std::views::transform(boxes_of) |
         std::ranges::to<std::vector>();
}

BoxEvaluation evaluate_boxes(const Benchmark& benchmark, const fs::path& folder,
                             const std::optional<SearchOptions>& search) {
  const FileByName files = search ? list_images(folder) : list_boxes(folder);
  std::vector<Case> cases;
  for (const auto& [name, truth] : list_truth(benchmark.truth)) {
    if (cases.size() == benchmark.first) break;
    if (!files.contains(name))
      throw io::FileError(
          folder, fmt::format("has no {} for {}", search ? "image" : "boxes", truth.string()));
    cases.push_back({truth, files.at(name)});
  }
  ThreadPool pool(int(std::min<std::size_t>(benchmark.placement.cpu_threads(), cases.size())));
  std::vector<SelectiveSearch> searches;
  while (search && std::ssize(searches) < pool.threads())
    searches.emplace_back(Placement{benchmark.placement.device, 1});
  pool.run(cases.size(), [&](std::size_t i, int worker) {
    for (const std::vector<Box>& boxes : human_boxes(cases[i].truth))
      cases[i].wanted.append_range(boxes);
    if (search)
      search_in(cases[i], benchmark, searches[worker], *search);
    else
      cases[i].proposed = read_boxes(cases[i].file);
  });

  BoxEvaluation evaluation{.images = cases.size()};
  double ms = 0;
  for (const Case& item : cases) {
    add_scores(item, evaluation);
    ms += item.ms;
  }
  if (evaluation.regions == 0)
    throw io::FileError(benchmark.truth, "has no region of 400 pixels or more");
  for (BoxEvaluation::Row& row : evaluation.rows) {
    row.average_best_overlap /= double(evaluation.regions);
    row.recall /= double(evaluation.regions);
  }
  evaluation.boxes /= double(cases.size());
  if (search) evaluation.ms = ms / double(cases.size());
  return evaluation;
}

std::string BoxEvaluation::to_json() const {
  nlohmann::ordered_json json = {{"images", images}, {"regions", regions}, {"boxes", boxes}};
  for (const Row& row : rows) {
    const std::string key = row.first ? std::to_string(row.first) : "all";
    json["abo"][key] = row.average_best_overlap;
    json["recall"][key] = row.recall;
  }
  if (ms) json["ms"] = *ms;
  return json.dump();
}

std::string BoxEvaluation::to_table() const {
  std::string text = "first boxes     ABO  recall\n";
  for (const Row& row : rows)
    text += fmt::format("{:<11}  {:.4f}  {:.4f}\n", row.first ? std::to_string(row.first) : "all",
                        row.average_best_overlap, row.recall);
  text += fmt::format("{} images, {} regions, {:.0f} boxes per image", images, regions, boxes);
  return ms ? fmt::format("{}, in {:.1f} ms", text, *ms) : text;
}

}  // namespace felzen::eval
