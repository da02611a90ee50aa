// Writes the examples that fit.py learns from, as rows of floats: features, target and weight.
//
//   felzen_fit_samples boxes IMAGES TRUTH OUT
//   felzen_fit_samples merging IMAGES TRUTH OUT WEIGHTS     merges by those weights, as raw floats
#include <algorithm>
#include <fstream>
#include <iostream>

#include <felzen/presets.hpp>

#include "host/api/searcher.hpp"
#include "host/base/keyed_random.hpp"
#include "host/eval/boxes.hpp"
#include "host/eval/files/folders.hpp"
#include "host/eval/files/segmentations.hpp"
#include "host/graph/merging/object_cost.hpp"
#include "host/graph/proposals/ranking.hpp"
#include "host/io/bytes.hpp"

namespace felzen::bench {
namespace {

namespace fs = std::filesystem;

using Rows = std::vector<float>;
using Humans = std::vector<eval::StoredSegmentation>;
using merging::ObjectCost;

const Placement kOneThread{Device::cpu(), 1};

// The target is the mean, over people, of the square of the best overlap with one of their regions.
Rows box_rows(const ImageView& image, const fs::path& truth) {
  const auto humans = eval::human_boxes(truth);
  const auto groupings = Searcher(kOneThread).search(image, {}, {}).groupings;
  const proposals::Ranking ranking(groupings, image.width, image.height, 0);
  Rows rows;
  for (const proposals::Candidate& candidate : ranking.candidates()) {
    double sum = 0;
    for (const std::vector<Box>& boxes : humans) {
      double best = 0;
      for (const Box& box : boxes) best = std::max(best, box.overlap(candidate.box));
      sum += best * best;
    }
    rows.append_range(ranking.features(candidate));
    rows.insert(rows.end(), {float(sum / double(humans.size())), 1});
  }
  return rows;
}

void widen(Sums& sums, std::size_t rows, std::size_t columns) {
  Sums wider{std::vector<double>(rows * columns), columns, sums.directed};
  for (std::size_t row = 0; row < rows; ++row)
    std::ranges::copy(sums[row], &wider.cells[row * columns]);
  sums = std::move(wider);
}

/// Keeps people's labels in further columns of a description, where they add up as regions merge.
class Opinions {
 public:
  Opinions(const Humans& humans, const LabelMap& map, Description& leaves)
      : starts_{leaves.sums.columns} {
    for (const auto& human : humans)
      starts_.push_back(starts_.back() + std::ranges::max(human.labels) + 1);
    widen(leaves.sums, leaves.regions(), starts_.back());
    for (std::size_t i = 0; i < humans.size(); ++i)
      for (u32 pixel = 0; pixel < map.pixels(); ++pixel)
        ++leaves.sums
              .cells[map.labels[pixel] * starts_.back() + starts_[i] + humans[i].labels[pixel]];

    widen(leaves.border_sums, leaves.borders.size(), leaves.border_sums.columns + 1);
    for (int y = 0; y < map.height; ++y) {
      for (int x = 0; x < map.width; ++x) {
        if (x + 1 < map.width) add_crossing(humans, map, {x, y, 1, 0}, leaves);
        if (y + 1 < map.height) add_crossing(humans, map, {x, y, 0, 1}, leaves);
      }
    }
  }

  /// The mean of two shares of people: who drew an outline along the border, and who put the bulk
  /// of its two sides in different regions.
  float separation(const Description& regions, u32 border) const {
    const auto [a, b, length] = regions.borders[border];
    double apart = 0;
    for (std::size_t i = 1; i < starts_.size(); ++i) {
      const auto bulk = [&](i32 region) {
        const auto counts =
            regions.sums[region].subspan(starts_[i - 1], starts_[i] - starts_[i - 1]);
        return std::ranges::max_element(counts) - counts.begin();
      };
      apart += bulk(a) != bulk(b);
    }
    const double outlined = regions.border_sums[border].back() / double(length);
    return float((outlined + apart) / double(2 * (starts_.size() - 1)));
  }

 private:
  static void add_crossing(const Humans& humans, const LabelMap& map, Crossing at,
                           Description& leaves) {
    constexpr int kTolerance = 3;
    const auto pixel = [&](int steps) {
      return std::clamp(at.y + steps * at.dy, 0, map.height - 1) * map.width +
             std::clamp(at.x + steps * at.dx, 0, map.width - 1);
    };
    const auto pair = std::minmax({map.labels[pixel(0)], map.labels[pixel(1)]});
    if (pair.first == pair.second) return;
    const auto border = std::ranges::lower_bound(
        leaves.borders, pair, {}, [](const Adjacency& one) { return std::pair(one.a, one.b); });
    Sums& sums = leaves.border_sums;
    for (const auto& human : humans)
      sums.cells[(border - leaves.borders.begin() + 1) * sums.columns - 1] +=
          human.labels[pixel(-kTolerance)] != human.labels[pixel(1 + kTolerance)];
  }

  std::vector<std::size_t> starts_;
};

// Every border that is priced on the way to one region is an example, weighted by its length.
void add_merging_rows(const ImageView& image, const Humans& humans, const Options& options,
                      ObjectCost::Model::Weights weights, features::KeyedRandom random,
                      Rows& rows) {
  constexpr double kLengthPerExample = 250;
  const Segmentation first = Segmenter(options, kOneThread).segment(image);
  const LabelMap map{first.labels.data(), image.width, image.height};
  Executor executor(kOneThread);
  ImageStaging staging(executor);
  PixelReader reader(executor);
  CuePyramid pyramid(executor);
  Describer describer(executor);
  const Source& source = staging.stage(image);
  const PixelMap<Lab> lab = reader.lab({source, &source}, {.sigma = 0});
  const descriptors::Objects descriptor{lab, pyramid.build(lab)};
  Description leaves = describer.describe(map, first.segments, descriptor);
  const Opinions opinions(humans, map, leaves);
  const ObjectCost cost(leaves, descriptor, weights);
  u64 priced = 0;
  const auto watch = [&](const Description& regions, u32 border) {
    const double examples = double(regions.borders[border].length) / kLengthPerExample;
    if (random[priced++].uniform() < examples) {
      rows.append_range(cost.features(regions, border));
      rows.insert(rows.end(),
                  {opinions.separation(regions, border), float(std::max(examples, 1.))});
    }
    return cost(regions, border);
  };
  merging::merge_greedily(std::move(leaves), watch, {});
}

// Besides the preset's first segments, each image has those of another setting that users may take.
Rows merging_rows(const ImageView& image, const fs::path& truth, const io::FileBytes& file,
                  std::size_t index) {
  const ObjectCost::Model::Weights weights(reinterpret_cast<const float*>(file.buffer.get()),
                                           ObjectCost::Model::kWeights);
  const features::KeyedRandom random = features::KeyedRandom(bit_cast<u32>(weights[0]))[index];
  Options usual = preset("objects");
  usual.merge = NoMerging{};
  const Options others[] = {{}, {.k = 30, .min_size = 15}, {.method = Slic{}}};
  const Humans humans = eval::read_segmentations(truth);
  Rows rows;
  add_merging_rows(image, humans, usual, weights, random[0], rows);
  add_merging_rows(image, humans, others[random.bits() % 3], weights, random[1], rows);
  return rows;
}

void run(std::span<char*> arguments) {
  const bool merging = arguments.size() == 5;
  if (arguments.size() < 4 || arguments[0] != std::string(merging ? "merging" : "boxes"))
    throw InvalidInput("bench/fit/fit.py runs this program");
  const io::FileBytes weights = merging ? io::read_bytes(arguments[4]) : io::FileBytes{};
  if (merging && weights.size != ObjectCost::Model::kWeights * sizeof(float))
    throw InvalidInput("the weights are for another network");
  const eval::FileByName images = eval::list_images(arguments[1]);
  const std::vector cases(std::from_range, eval::list_truth(arguments[2]));
  std::vector<Rows> rows(cases.size());
  ThreadPool(available_cores()).run(cases.size(), [&](std::size_t i, int /*worker*/) {
    const auto& [name, truth] = cases[i];
    const io::Image image = io::read_image(images.at(name));
    rows[i] = merging ? merging_rows(image.view, truth, weights, i) : box_rows(image.view, truth);
  });
  std::ofstream out(arguments[3], std::ios::binary);
  out.exceptions(std::ios::failbit | std::ios::badbit);
  for (const Rows& some : rows)
    out.write(reinterpret_cast<const char*>(some.data()), std::ssize(some) * sizeof(float));
}

}  // namespace
}  // namespace felzen::bench

int main(int argc, char** argv) {
  try {
    felzen::bench::run({argv + 1, argv + argc});
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
