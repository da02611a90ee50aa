// What only the emulated runtime can show: waits, allocations and failures.
#include <gtest/gtest.h>

#include <felzen/segmenter.hpp>
#include <felzen/video.hpp>

#include "cuda/runtime/launch.cuh"
#include "tests/support/device.hpp"
#include "tests/support/oracle.hpp"

namespace felzen::test {
namespace {

const Placement kGpu{Device::cuda()};

TEST(EmulatedRuntime, AWarmCallNeitherWaitsNorAllocates) {
  const Picture picture = photograph(70, 50, 1);
  Executor executor(kGpu);
  const DeviceArray<u8> pixels(executor, picture.bytes);
  const DeviceArray<i32> labels(executor, Labels(picture.view().pixels()));
  ImageView image = picture.view();
  image.data = pixels.data();
  image.memory = Memory::device;
  const LabelView out{labels.data(), 70, 50, Memory::device};
  Segmenter segmenter({}, kGpu);
  segmenter.segment(image, out);

  const std::size_t waits = emulator::wait_count();
  const std::size_t allocations = emulator::allocation_count();
  segmenter.enqueue({&image, 1}, {&out, 1});
  EXPECT_EQ(emulator::wait_count(), waits);
  EXPECT_EQ(emulator::allocation_count(), allocations);
  EXPECT_EQ(labels.fetch(), oracle(picture.view(), {}));
}

TEST(EmulatedRuntime, TooLittleMemoryIsNamedAndSurvived) {
  const Picture small = photograph(20, 20, 1);
  const Picture large = photograph(300, 300, 2);
  Segmenter segmenter({}, kGpu);
  segmenter.segment(small.view());
  emulator::limit_device_memory(std::size_t{4} << 20);
  try {
    segmenter.segment(large.view());
    ADD_FAILURE() << "9 MiB fitted into 4";
  } catch (const OutOfMemory& error) {
    EXPECT_GT(error.bytes_needed(), std::size_t{8} << 20);
    EXPECT_TRUE(contains(error.what(), "9 MiB needed")) << error.what();
  }
  EXPECT_EQ(segmenter.segment(small.view()).labels, oracle(small.view(), {}));
  emulator::limit_device_memory(std::size_t{4} << 30);
}

TEST(EmulatedRuntime, AFailedLaunchIsTypedAndSurvived) {
  const Picture picture = photograph(30, 20, 1);
  Segmenter segmenter({}, kGpu);
  emulator::fail_next_launch();
  EXPECT_THROW(segmenter.segment(picture.view()), DeviceError);
  EXPECT_EQ(segmenter.segment(picture.view()).labels, oracle(picture.view(), {}));
}

TEST(EmulatedRuntime, TheSweepTakesOverOnlyWhenRoundsStall) {
  Segmenter segmenter({}, kGpu);
  const std::size_t before = emulator::sort_count;
  segmenter.segment(photograph(90, 70, 1).view());
  EXPECT_EQ(emulator::sort_count, before);

  segmenter.set_options({.k = 145});
  const EdgeList chain = staircase(140, 150);
  Labels labels(chain.nodes);
  segmenter.segment(chain.view(), {labels.data(), chain.nodes});
  EXPECT_EQ(emulator::sort_count, before + 1);
  EXPECT_EQ(labels, oracle(chain, segmenter.options()));
}

TEST(EmulatedRuntime, ABareEnqueueFloodsOnThroughAStall) {
  Executor executor(kGpu);
  const EdgeList chain = staircase(140, 150);
  const DeviceArray<i32> labels(executor, Labels(chain.nodes));
  Segmenter segmenter({.k = 145}, kGpu);
  const std::size_t before = emulator::sort_count;
  segmenter.enqueue(chain.view(), {labels.data(), chain.nodes, 1, Memory::device});
  EXPECT_EQ(labels.fetch(), oracle(chain, segmenter.options()));
  EXPECT_EQ(emulator::sort_count, before);
}

TEST(EmulatedRuntime, AVideoFrameThatStallsIsExactAndTracked) {
  // The staircase again, as the differences between neighbours in a row.
  Picture stairs = paint<float>(140 * 150, 1, 1, [](int x, int, int) { return x % 2 * (x / 150); });
  stairs.shape.range = ValueRange::between(0, 255);
  const Options options{.sigma = 0, .k = 145};
  VideoSegmenter video(options, {}, kGpu);
  const std::size_t before = emulator::sort_count;
  video.submit(stairs.view());
  const Frame frame = video.collect();
  EXPECT_EQ(emulator::sort_count, before + 1);
  EXPECT_EQ(Labels(frame.labels.data, frame.labels.data + frame.labels.pixels()),
            oracle(stairs.view(), options));
}

TEST(EmulatedRuntime, AWarmVideoFrameWaitsOnce) {
  const Picture picture = photograph(70, 50, 1);
  Executor executor(kGpu);
  const auto pixels = std::make_shared<DeviceArray<u8>>(executor, picture.bytes);
  ImageView resident = picture.view();
  resident.data = pixels->data();
  resident.memory = Memory::device;
  for (const Style style : {Style::boundaries, Style::mean, Style::random, Style::overlay}) {
    VideoSegmenter video({}, {.smoothing = 0.5, .style = style, .in_flight = 1}, kGpu);
    for (int index = 0; index < 6; ++index) {
      const std::size_t waits = emulator::wait_count();
      if (index % 2)
        video.submit(resident, {}, pixels);
      else
        video.submit(picture.view());
      video.collect();
      EXPECT_EQ(pixels.use_count(), 1);
      EXPECT_TRUE(index < 3 || emulator::wait_count() == waits + 1) << index;
    }
  }
}

TEST(EmulatedRuntime, AutoPassesOverAGpuThatTheBuildHasNoCodeFor) {
  emulator::refuse_kernels(true);
  EXPECT_EQ(Segmenter().device(), Device::cpu());
  EXPECT_THROW(Segmenter({}, kGpu), DeviceError);
  emulator::refuse_kernels(false);
  EXPECT_EQ(Segmenter().device(), Device::cuda());
}

// In a process of its own, in which no GPU has started.
TEST(EmulatedRuntime, AutoWeighsTheJobAgainstStartingTheGpu) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const auto choices = [] {
    const auto choice = [](double pixels, double cost = 1) {
      return choose_devices({.threads = 1}, {pixels, cost}).front().kind == Device::Kind::cuda;
    };
    // 42 ms each: the tenth passes the 400 ms of starting.
    for (int job = 0; job < 10; ++job) std::fputc("cg"[choice(1e6)], stderr);
    for (const bool on_gpu : {choice(1e5), choice(1e4), choice(1e4, 10)})
      std::fputc("cg"[on_gpu], stderr);
    std::_Exit(0);
  };
  EXPECT_EXIT(choices(), testing::ExitedWithCode(0), "^cccccccccggcg$");
}

TEST(EmulatedRuntime, SlowlyGrowingImagesSeldomAllocate) {
  Segmenter segmenter({}, kGpu);
  segmenter.segment(photograph(64, 64, 1).view());
  const std::size_t before = emulator::allocation_count();
  for (int width = 65; width < 85; ++width) segmenter.segment(photograph(width, 64, 1).view());
  // The workspace, the image and the labels, once each.
  EXPECT_EQ(emulator::allocation_count(), before + 3);
}

TEST(EmulatedRuntime, LargeTablesArriveWhileEarlierOnesAreStillQueued) {
  Executor executor(kGpu);
  const Executor::Call call(executor, {});
  std::vector<Buffer<int>> tables;
  std::vector<int> table(100'000);
  for (int i = 0; i < 4; ++i) {
    std::ranges::fill(table, i);
    executor.send(tables.emplace_back(Space::device), table);
  }
  for (int i = 0; i < 4; ++i)
    EXPECT_EQ(executor.fetch(tables[i].data(), table.size()), std::vector(table.size(), i));
}

__global__ void reverse(int* out, bool with_barrier) {
  __shared__ int cells[64];
  cells[threadIdx.x] = 0;
  __syncthreads();
  cells[threadIdx.x] = 1;
  if (with_barrier) __syncthreads();
  out[threadIdx.x] = cells[63 - threadIdx.x];
}

TEST(EmulatedRuntime, ExposesAMissingBarrier) {
  Executor executor(kGpu);
  const DeviceArray<int> out(executor, std::vector<int>(64));
  for (const bool with_barrier : {true, false}) {
    launch(reverse, {1, 64}, {}, out.data(), with_barrier);
    EXPECT_EQ(out.fetch() == std::vector<int>(64, 1), with_barrier);
  }
}

}  // namespace
}  // namespace felzen::test
