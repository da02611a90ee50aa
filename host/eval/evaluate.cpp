#include "host/eval/evaluate.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ctime>
#include <set>

#include <felzen/methods.hpp>
#include <felzen/segmenter.hpp>

#include "host/base/thread_pool.hpp"
#include "host/eval/files/folders.hpp"
#include "host/eval/files/segmentations.hpp"
#include "host/io/file_error.hpp"

namespace felzen::eval {
namespace {

namespace fs = std::filesystem;

/// One image's truth, and the scores against it so far.
class Trial {
 public:
  Trial(const fs::path& truth, bool matching) : truth_(truth), scorer_(matching) {
    const std::vector<StoredSegmentation> humans = read_segmentations(truth);
    width_ = humans.front().width;
    height_ = humans.front().height;
    for (const StoredSegmentation& human : humans) {
      check_size(truth, human.width, human.height);
      scorer_.add_human({human.labels, width_, height_}, human.boundary);
    }
  }

  io::Image read_image(const fs::path& path, const Benchmark& benchmark) {
    io::Image image = io::read_image(path, benchmark.reading);
    if (benchmark.range) image.view.range = *benchmark.range;
    check_size(path, image.view.width, image.view.height);
    scorer_.set_image(image.view);
    return image;
  }

  void score(const fs::path& source, const io::LabelImage& ours, std::optional<double> ms = {}) {
    check_size(source, ours.width, ours.height);
    settings_.push_back(
        io::naming_file(source, [&] { return scorer_.score({ours.labels, width_, height_}); }));
    settings_.back().ms = ms;
  }

  ImageScores scores() const { return {settings_, scorer_.best_covering(), scorer_.weight()}; }

 private:
  void check_size(const fs::path& path, int width, int height) const {
    if (width != width_ || height != height_)
      throw io::FileError(path, fmt::format("is {}x{}, but the truth in {} is {}x{}", width, height,
                                            truth_.string(), width_, height_));
  }

  fs::path truth_;
  ImageScorer scorer_;
  int width_ = 0;
  int height_ = 0;
  std::vector<Scores> settings_;
};

struct Case {
  std::string name;
  fs::path truth;
  fs::path image;
};

template <class Files>
const auto& file_for(const Case& item, const Files& files, const fs::path& folder,
                     const char* kind) {
  const auto found = files.find(item.name);
  if (found != files.end()) return found->second;
  throw io::FileError(folder, fmt::format("has no {} for {}", kind, item.truth.string()));
}

template <class Files>
void warn_of_unscored(const Files& files, const FileByName& truth, Evaluation& evaluation) {
  std::vector<std::string> names;
  for (const auto& [name, file] : files)
    if (!truth.contains(name)) names.push_back(name);
  if (!names.empty())
    evaluation.warnings.push_back(fmt::format("not scored for lack of truth: {} ({} of {} images)",
                                              names.front(), names.size(), files.size()));
}

std::vector<Case> choose_cases(const Benchmark& benchmark, const FileByName& truth,
                               const FileByName& images) {
  std::vector<Case> cases;
  for (const auto& [name, path] : truth) {
    if (cases.size() == benchmark.first) break;
    Case& item = cases.emplace_back(Case{name, path, {}});
    if (!images.empty()) item.image = file_for(item, images, benchmark.images, "image");
  }
  return cases;
}

int thread_count(const Benchmark& benchmark, std::size_t cases) {
  const int wanted = benchmark.placement.cpu_threads();
  return int(std::min<std::size_t>(wanted, cases));
}

// Empty where the files name no values.
std::vector<Setting> common_scales(std::span<const Case> cases,
                                   const std::map<std::string, FileByScale>& results,
                                   const fs::path& folder) {
  std::set<Setting> scales;
  for (const Case& item : cases)
    for (const auto& [scale, path] : file_for(item, results, folder, "result"))
      if (!scale.empty()) scales.insert(scale);
  for (const Case& item : cases) {
    const FileByScale& files = results.at(item.name);
    if (!scales.empty() && files.contains({}))
      throw io::FileError(files.at({}), "has no " + scales.begin()->front().first +
                                            " in its name, unlike other results");
    for (const Setting& scale : scales)
      if (!files.contains(scale))
        throw io::FileError(folder, fmt::format("has no result at {} for {}", describe(scale),
                                                item.truth.string()));
  }
  return {scales.begin(), scales.end()};
}

// The first image stands for all.
Device device_for(const Benchmark& benchmark, std::span<const Case> cases,
                  std::span<const Options> sweep) {
  Trial trial(cases.front().truth, benchmark.matching);
  const auto pixels = double(trial.read_image(cases.front().image, benchmark).view.pixels());
  return choose_devices(benchmark.placement, {pixels * double(cases.size() * sweep.size()),
                                              method_info(sweep.front().method).relative_cost})
      .front();
}

// A thread's CPU time is not disturbed by the other threads, but misses a GPU's work.
double clock_ms(Device device) {
  timespec now{};
  clock_gettime(device == Device::cpu() ? CLOCK_THREAD_CPUTIME_ID : CLOCK_MONOTONIC, &now);
  return double(now.tv_sec) * 1e3 + double(now.tv_nsec) / 1e6;
}

}  // namespace

Evaluation evaluate_results(const Benchmark& benchmark, const fs::path& results) {
  const FileByName truth = list_truth(benchmark.truth);
  const auto files = list_results(results, truth);
  const std::vector<Case> cases = choose_cases(
      benchmark, truth, benchmark.images.empty() ? FileByName() : list_images(benchmark.images));
  Evaluation evaluation{.images = cases.size(), .settings = common_scales(cases, files, results)};
  warn_of_unscored(files, truth, evaluation);

  std::vector<ImageScores> scores(cases.size());
  ThreadPool(thread_count(benchmark, cases.size())).run(cases.size(), [&](std::size_t i, int) {
    Trial trial(cases[i].truth, benchmark.matching);
    if (!cases[i].image.empty()) trial.read_image(cases[i].image, benchmark);
    for (const auto& [scale, path] : files.at(cases[i].name))
      for (const StoredSegmentation& ours : read_segmentations(path)) trial.score(path, ours);
    scores[i] = trial.scores();
  });

  const std::size_t count = scores.front().settings.size();
  const auto file_of = [&](std::size_t i) { return files.at(cases[i].name).begin()->second; };
  for (std::size_t i = 0; i < cases.size(); ++i)
    if (scores[i].settings.size() != count)
      throw io::FileError(file_of(i),
                          fmt::format("holds {} segmentations, but {} holds {}",
                                      scores[i].settings.size(), file_of(0).string(), count));
  for (std::size_t i = evaluation.settings.size(); i < count; ++i)
    evaluation.settings.push_back({{"index", double(i + 1)}});
  evaluation.summary = summarise(scores);
  return evaluation;
}

Evaluation evaluate_method(const Benchmark& benchmark, const std::vector<Setting>& settings,
                           const std::function<Options(const Setting&)>& options_for) {
  std::vector<Options> sweep(settings.size());
  std::ranges::transform(settings, sweep.begin(), options_for);
  const FileByName truth = list_truth(benchmark.truth);
  const FileByName images = list_images(benchmark.images);
  const std::vector<Case> cases = choose_cases(benchmark, truth, images);
  Evaluation evaluation{.images = cases.size(), .settings = settings};
  warn_of_unscored(images, truth, evaluation);

  const Device device = device_for(benchmark, cases, sweep);
  ThreadPool pool(thread_count(benchmark, cases.size()));
  std::vector<Segmenter> segmenters;
  while (std::ssize(segmenters) < pool.threads())
    segmenters.emplace_back(sweep.front(), Placement{device, 1});
  std::vector<ImageScores> scores(cases.size());
  std::vector<std::string> warnings(cases.size());
  pool.run(cases.size(), [&](std::size_t i, int worker) {
    const fs::path& path = cases[i].image;
    Trial trial(cases[i].truth, benchmark.matching);
    const io::Image image = trial.read_image(path, benchmark);
    const ImageView& view = image.view;
    io::LabelImage ours{std::vector<std::int32_t>(view.pixels()), view.width, view.height};
    for (const Options& setting : sweep) {
      segmenters[worker].set_options(setting);
      const double start = clock_ms(device);
      const Result result = io::naming_file(path, [&] {
        return segmenters[worker].segment(view, {ours.labels.data(), view.width, view.height});
      });
      trial.score(path, ours, clock_ms(device) - start);
      if (!result.warning.empty()) warnings[i] = path.string() + ": " + result.warning;
    }
    scores[i] = trial.scores();
  });
  std::erase(warnings, "");
  evaluation.warnings.insert(evaluation.warnings.end(), warnings.begin(), warnings.end());
  evaluation.summary = summarise(scores);
  return evaluation;
}

}  // namespace felzen::eval
