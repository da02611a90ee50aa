// Micro-benchmarks on one CPU thread, or with FELZEN_DEVICE=cuda on a GPU: each method, way of
// merging and stage on each kind of content, sample type and setting.
#include <benchmark/benchmark.h>

#include <cmath>
#include <cstdlib>

#include <felzen/felzen.hpp>

#include "bench/contents.hpp"
#include "host/base/stopwatch.hpp"

namespace felzen::bench {
namespace {

Placement placement() {
  const char* const device = std::getenv("FELZEN_DEVICE");
  return {Device::parse(device ? device : "cpu"), 1};
}

/// A row's own objects, so that each row has its own workspace.
struct Tools {
  Segmenter segmenter{{}, placement()};
  RegionAnalyzer analyzer{placement()};
  Renderer renderer{placement()};
};

struct Case {
  Picture picture;
  Options options;
  Labels labels = Labels(picture.shape.pixels());
  std::vector<std::uint8_t> drawing = std::vector<std::uint8_t>(3 * labels.size());
  double least_ms = HUGE_VAL;

  LabelView view() { return {labels.data(), picture.shape.width, picture.shape.height}; }
};

using Step = std::function<void(Tools&, Case&)>;

void segment(Tools& tools, Case& one) {
  tools.segmenter.set_options(one.options);
  tools.segmenter.segment(one.picture.view(), one.view());
}

/// What is timed, and the options at which it counts as usual.
struct Subject {
  std::string name;
  Options defaults;
  Step stage{};  ///< Works on the labels. Without it, segmenting is timed.
};

// The row and the photograph take turns, so that a machine's changing load meets both.
void race(benchmark::State& state, const Subject& subject, Case row, Case usual) {
  constexpr double kLeastMs = 300;
  Tools tools;
  for (Case* one : {&usual, &row})
    if (subject.stage) segment(tools, *one);
  const Step step = subject.stage ? subject.stage : segment;
  for ([[maybe_unused]] auto once : state) {
    const Stopwatch total;
    for (int turn = 0; turn < 2 || total.ms() < kLeastMs; ++turn) {
      for (Case* one : {&usual, &row}) {
        const Stopwatch watch;
        step(tools, *one);
        one->least_ms = std::min(one->least_ms, watch.ms());
      }
    }
    state.SetIterationTime(row.least_ms / 1000);
  }
  state.counters["x photo"] = row.least_ms / usual.least_ms;
}

std::vector<std::pair<std::string, Options>> settings_for(const Subject& subject) {
  std::vector<std::pair<std::string, Options>> settings{{"default", subject.defaults}};
  const auto add = [&](const char* name, auto field, auto value) {
    settings.emplace_back(name, subject.defaults).second.*field = value;
  };
  if (subject.stage) return settings;
  add("sigma 0", &Options::sigma, 0);
  add("sigma 5", &Options::sigma, 5);
  if (method_info(subject.defaults.method).scale != "k") return settings;
  add("k 1", &Options::k, 1);
  add("k 10000", &Options::k, 10000);
  add("min_size 10000", &Options::min_size, 10000);
  add("4 neighbours", &Options::connectivity, 4);
  return settings;
}

std::vector<Subject> subjects() {
  std::vector<Subject> all;
  for (const MethodInfo& method : methods())
    all.push_back({method.name, {.method = method.defaults}});
  for (const PresetInfo& preset : presets()) all.push_back({preset.name, preset.options});
  all.push_back({"distance", {.merge = DistanceMerging{}}});
  all.push_back({"msrm", {.merge = MsrmMerging{}}});
  all.push_back({"statistics", {}, [](Tools& tools, Case& one) {
                   tools.analyzer.statistics(one.picture.view(), one.view());
                 }});
  all.push_back(
      {"adjacency", {}, [](Tools& tools, Case& one) { tools.analyzer.adjacency(one.view()); }});
  for (const char* style : {"boundaries", "mean", "random", "overlay"}) {
    all.push_back({style, {}, [style](Tools& tools, Case& one) {
                     tools.renderer.render(one.picture.view(), one.view(), parse_style(style),
                                           {one.drawing.data()});
                   }});
  }
  return all;
}

void add_rows(const Subject& subject, Size size) {
  const auto add = [&](const Content& content, const std::string& setting, const Options& options) {
    const std::string title = std::to_string(size.width) + 'x' + std::to_string(size.height) + '/' +
                              subject.name + '/' + content.name + '/' + setting;
    benchmark::RegisterBenchmark(title.c_str(),
                                 [=](benchmark::State& state) {
                                   race(state, subject, {content.make(size), options},
                                        {photograph(size), subject.defaults});
                                 })
        ->Iterations(1)
        ->UseManualTime()
        ->Unit(benchmark::kMillisecond);
  };
  for (const Content& content : kinds_of_content())
    for (const auto& [setting, options] : settings_for(subject)) add(content, setting, options);
  for (const Content& content : other_photographs()) add(content, "default", subject.defaults);
}

}  // namespace
}  // namespace felzen::bench

int main(int argc, char** argv) {
  namespace bench = felzen::bench;
  for (const bench::Size size : {bench::Size{32, 32}, {481, 321}, {1920, 1080}, {7680, 4320}})
    for (const bench::Subject& subject : bench::subjects()) bench::add_rows(subject, size);
  benchmark::Initialize(&argc, argv);
  return benchmark::RunSpecifiedBenchmarks() == 0;
}
