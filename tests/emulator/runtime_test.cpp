// What only the emulated runtime can show: waits, allocations and failures.
#include <gtest/gtest.h>

#include <felzen/segmenter.hpp>

#include "cuda/executor/launch.cuh"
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
    ADD_FAILURE() << "12 MiB fitted into 4";
  } catch (const OutOfMemory& error) {
    EXPECT_GT(error.bytes_needed(), std::size_t{11} << 20);
    EXPECT_TRUE(contains(error.what(), "12 MiB needed")) << error.what();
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
  const std::size_t before = emulator::branches_taken();
  segmenter.segment(photograph(90, 70, 1).view());
  EXPECT_EQ(emulator::branches_taken(), before);

  segmenter.set_options({.k = 145});
  const EdgeList chain = staircase(140, 150);
  Labels labels(chain.nodes);
  segmenter.segment(chain.view(), {labels.data(), chain.nodes});
  EXPECT_EQ(emulator::branches_taken(), before + 1);
  EXPECT_EQ(labels, oracle(chain, segmenter.options()));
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
