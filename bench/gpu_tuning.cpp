// Times each phase of flooding on the first GPU, then each setting of its schedule.
//
//   felzen_gpu_tuning PHOTO
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "bench/photo.hpp"
#include "cuda/fh/gpu_engine.hpp"
#include "cuda/image/staging.hpp"
#include "host/io/read_image.hpp"

namespace felzen::bench {
namespace {

/// A frame that stays on the GPU.
class Rig {
 public:
  explicit Rig(const ImageView& image)
      : sources_(staging_.stage(std::span(&image, 1))),
        calibrated_(executor_.send(resident_, sources_)),
        labels_(output_.reserve(image.pixels() + 1)),
        expected_(Segmenter({}, {Device::cpu()}).segment(image).labels) {}

  /// The least of several runs. Throws if the labels are not the CPU's.
  double time(const flood::Schedule& schedule, int sharers,
              flood::PhaseProfile* profile = nullptr) {
    executor_.set_gpu_sharers(sharers);
    const std::unique_ptr<Engine> engine = make_gpu_engine(executor_, schedule, profile);
    const Options options;
    double least = HUGE_VAL;
    const Stopwatch total;
    for (int run = 0; run < 2 || (run < 50 && total.ms() < 100); ++run) {
      if (profile) executor_.fill_bytes(profile, 0, 1);
      executor_.wait();
      const Stopwatch watch;
      engine->run(
          {sources_, calibrated_, {&options.k, 1}, {&labels_, 1}, labels_ + expected_.size()},
          options);
      executor_.wait();
      least = std::min(least, watch.ms());
    }
    if (executor_.fetch(labels_, expected_.size()) != expected_) throw Error("labels differ");
    return least;
  }

  void print_phases() {
    Buffer<flood::PhaseProfile> resident(Space::device);
    time({}, 1, resident.reserve(1));
    const flood::PhaseProfile profile = executor_.fetch(resident.data());
    const i64 ticks = std::reduce(std::begin(profile.ticks), std::end(profile.ticks));
    fmt::print("{:<30}{:>14}{:>8}{:>15}\n", "phase", "clock ticks", "share", "grid barriers");
    for (int phase = 0; phase < flood::kPhases; ++phase)
      fmt::print("{:<30}{:>14}{:>7.1f}%{:>15}\n", flood::kPhaseNames[phase], profile.ticks[phase],
                 100 * double(profile.ticks[phase]) / double(ticks), profile.grid_barriers[phase]);
  }

 private:
  Executor executor_{{Device::cuda()}};
  Executor::Call call_{executor_, {}};
  ImageStaging staging_{executor_};
  Buffer<Source> resident_{Space::device};
  Buffer<i32> output_{Space::device};
  const std::vector<Source>& sources_;
  const Source* calibrated_;
  i32* labels_;
  std::vector<i32> expected_;
};

void print_sweep(Rig& rig) {
  const auto row = [](const char* setting, u32 value, double ms) {
    fmt::print("{:<16}{:>6}{:>10.3f} ms\n", setting, value, ms);
  };
  fmt::print("\nthe default schedule{:>12.3f} ms\n", rig.time({}, 1));
  for (const u32 rounds : {3, 4, 5, 6, 8})
    row("grid_rounds", rounds, rig.time({.grid_rounds = rounds}, 1));
  for (const u32 work : {0, 1024, 4096, 8192, 16384})
    row("one_block_work", work, rig.time({.one_block_work = work}, 1));
  for (const int sharers : {2, 3, 4, 8}) row("gpu_sharers", sharers, rig.time({}, sharers));
}

}  // namespace
}  // namespace felzen::bench

int main(int argc, char** argv) try {
  if (argc != 2) throw felzen::InvalidInput("usage: felzen_gpu_tuning PHOTO");
  const auto photo = felzen::bench::Photo::of(argv[1], felzen::io::read_image(argv[1]).view);
  felzen::bench::Rig rig(photo.view());
  rig.print_phases();
  felzen::bench::print_sweep(rig);
  return 0;
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 1;
}
