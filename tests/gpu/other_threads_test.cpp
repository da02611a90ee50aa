// felzen inside a program that makes CUDA calls of its own.
#include <cuda_runtime.h>

#include <atomic>
#include <thread>

#include <felzen/video.hpp>

#include "cuda/runtime/driver.hpp"
#include "tests/support/device.hpp"
#include "tests/support/oracle.hpp"

namespace felzen::test {
namespace {

using HostProgram = OnDevice;

TEST_F(HostProgram, MaySynchroniseTheDeviceWhileSegmentersAreMadeAndGrow) {
  if (!on_gpu()) GTEST_SKIP() << "needs a GPU";
  std::atomic<int> failures = 0;
  std::atomic<int> syncs = 0;
  const std::jthread other([&](const std::stop_token& stop) {
    for (; !stop.stop_requested(); ++syncs) {
      failures += cudaDeviceSynchronize() != cudaSuccess;
      std::this_thread::sleep_for(std::chrono::microseconds(50));
    }
  });
  const EdgeList chain = staircase(140, 150);
  Labels labels(chain.nodes);
  for (int turn = 0; turn < effort(20, 1) || syncs < 10; ++turn) {
    const Picture picture = photograph(40 + 9 * turn, 30, turn);
    Segmenter segmenter({.k = 145}, placement());
    EXPECT_EQ(segmenter.segment(picture.view()).labels, oracle(picture.view(), {.k = 145}));
    EXPECT_EQ(segmenter.segment(chain.view(), {labels.data(), chain.nodes}).segments, 140);
  }
  EXPECT_EQ(failures, 0);
}

void* current_context() {
  void* context = nullptr;
  EXPECT_EQ(loaded_driver()->context_get_current(&context), 0);
  return context;
}

TEST_F(HostProgram, AThreadKeepsItsContextOrItsLackOfOne) {
  if (!on_gpu()) GTEST_SKIP() << "needs a GPU";
  const Picture picture = photograph(30, 20, 1);
  const Placement last_gpu{Device::cuda(list_gpus().back().index)};
  for (const bool has_context : {false, true}) {
    const std::jthread thread([&] {
      if (has_context) cudaDeviceSynchronize();
      void* const before = current_context();
      EXPECT_EQ(before != nullptr, has_context);
      {
        Segmenter segmenter({}, last_gpu);
        segmenter.segment(picture.view());
        segmenter.wait();
        VideoSegmenter video({}, {}, last_gpu);
        video.submit(picture.view());
        video.collect();
        EXPECT_EQ(current_context(), before);
      }
      EXPECT_EQ(current_context(), before);
    });
  }
}

}  // namespace
}  // namespace felzen::test
