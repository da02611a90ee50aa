// Forces the GPU's hybrid finish after each round in turn.
#include "cuda/fh/gpu_engine.hpp"
#include "cuda/image/staging.hpp"
#include "tests/support/device.hpp"
#include "tests/support/oracle.hpp"

namespace felzen::test {
namespace {

using HandOver = OnDevice;

Labels segment_with(const flood::Schedule& schedule, const ImageView& image,
                    const Options& options) {
  Executor executor(OnDevice::placement());
  const DeviceArray<i32> output(executor, Labels(image.pixels() + 1));
  const Executor::Call call(executor, {});
  ImageStaging staging(executor);
  const std::vector<Source>& sources = staging.stage(std::span(&image, 1));
  Buffer<Source> resident(executor.space());
  i32* const labels = output.data();
  const std::unique_ptr<Engine> engine = make_gpu_engine(executor, schedule);
  engine->on_stall(OnStall::hand_over);
  engine->run({sources,
               executor.send(resident, sources),
               {&options.k, 1},
               {&labels, 1},
               labels + image.pixels()},
              options);
  return executor.fetch(labels, image.pixels());
}

TEST_F(HandOver, AfterEveryRoundOfBothPasses) {
  if (!on_gpu()) GTEST_SKIP() << "the CPU path does not flood";
  const Picture picture = photograph(effort(400, 64), effort(300, 50), 11);
  for (const Options& options : {Options{}, Options{.sigma = 0, .k = 2, .connectivity = 4}}) {
    const Labels expected = oracle(picture.view(), options);
    for (u32 round = 0; round < u32(effort(24, 9)); ++round) {
      ASSERT_EQ(segment_with({.main_round_limit = round}, picture.view(), options), expected)
          << "main pass, round " << round;
      if (round > 6) continue;
      ASSERT_EQ(segment_with({.size_round_limit = round}, picture.view(), options), expected)
          << "size pass, round " << round;
    }
  }
}

}  // namespace
}  // namespace felzen::test
