// Micro-benchmarks: each subject on each kind of content, sample type and setting.
#include <benchmark/benchmark.h>

#include <cmath>
#include <memory>

#include <felzen/methods.hpp>

#include "bench/contents.hpp"
#include "bench/subjects.hpp"
#include "host/base/stopwatch.hpp"

namespace felzen::bench {
namespace {

void time(const Step& step, double& least_ms) {
  const Stopwatch watch;
  step();
  least_ms = std::min(least_ms, watch.ms());
}

// The row and the photograph take turns, so that a machine's changing load meets both. A long call
// evens that out by itself, and hides the cost of first touching its memory, so one is enough.
// `photo_ms` is the photograph's time in the subject's last row.
void race(benchmark::State& state, const Step& row, const Subject& subject, Size size,
          double& photo_ms) {
  constexpr double kLeastMs = 100;
  constexpr double kLongMs = 400;
  const bool is_long = photo_ms > kLongMs;
  const Step usual = is_long ? Step{} : subject.prepare(photograph(size), subject.defaults);
  if (!is_long) photo_ms = HUGE_VAL;
  double row_ms = HUGE_VAL;
  for ([[maybe_unused]] auto once : state) {
    const Stopwatch total;
    for (int turn = 0; total.ms() < (turn < 2 ? 2 * kLongMs : kLeastMs); ++turn) {
      if (!is_long) time(usual, photo_ms);
      time(row, row_ms);
    }
    state.SetIterationTime(row_ms / 1000);
  }
  state.counters["x photo"] = row_ms / photo_ms;
}

std::vector<std::pair<std::string, Options>> settings_for(const Subject& subject) {
  std::vector<std::pair<std::string, Options>> settings{{"default", subject.defaults}};
  const auto add = [&](const char* name, auto field, auto value) {
    settings.emplace_back(name, subject.defaults).second.*field = value;
  };
  if (!subject.takes_settings) return settings;
  add("sigma 0", &Options::sigma, 0);
  add("sigma 5", &Options::sigma, 5);
  if (method_info(subject.defaults.method).scale != "k") return settings;
  add("k 1", &Options::k, 1);
  add("k 10000", &Options::k, 10000);
  add("min_size 10000", &Options::min_size, 10000);
  add("4 neighbours", &Options::connectivity, 4);
  return settings;
}

void add_rows(const Subject& subject, Size size) {
  const auto photo_ms = std::make_shared<double>(0);
  const auto add = [&](const Content& content, const std::string& setting, const Options& options) {
    const std::string title = std::to_string(size.width) + 'x' + std::to_string(size.height) + '/' +
                              subject.name + '/' + content.name + '/' + setting;
    benchmark::RegisterBenchmark(title.c_str(),
                                 [=](benchmark::State& state) {
                                   race(state, subject.prepare(content.make(size), options),
                                        subject, size, *photo_ms);
                                 })
        ->Iterations(1)
        ->UseManualTime()
        ->Unit(benchmark::kMillisecond);
  };
  for (const Content& content : kinds_of_content())
    for (const auto& [setting, options] : settings_for(subject)) add(content, setting, options);
  if (!subject.takes_settings) return;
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
