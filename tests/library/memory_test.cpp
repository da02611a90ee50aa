// Views in device memory, streams, and the size of the workspace.
#include <felzen/segmenter.hpp>

#include <algorithm>
#include <numeric>
#include <thread>

#include "host/fh/growing_buffer.hpp"
#include "tests/support/device.hpp"
#include "tests/support/oracle.hpp"

namespace felzen::test {
namespace {

using Workspace = OnDevice;

TEST_F(Workspace, LabelsAreReadyInTheOrderOfTheCallersStream) {
  Executor first(placement());
  Executor second(placement());
  Segmenter segmenter({}, placement());
  Random random(3);
  const Picture picture = rearranged(photograph(effort(640, 60), effort(480, 45), 3), random);
  const DeviceArray<u8> pixels(first, picture.bytes);
  ImageView image = picture.view();
  image.data = pixels.data() + picture.origin;
  image.memory = first.memory();
  const DeviceArray<i32> coarse(first, Labels(image.pixels()));
  const DeviceArray<i32> fine(second, Labels(image.pixels()));
  const LabelView coarse_view{coarse.data(), image.width, image.height, image.memory};
  const LabelView fine_view{fine.data(), image.width, image.height, image.memory};

  // Two calls on two streams share one workspace, and nobody calls `wait`.
  segmenter.enqueue({&image, 1}, {&coarse_view, 1}, {}, first.own_stream());
  segmenter.set_options({.k = 20});
  segmenter.enqueue({&image, 1}, {&fine_view, 1}, {}, second.own_stream());
  EXPECT_EQ(fine.fetch(second.own_stream()), oracle(picture.view(), {.k = 20}));
  EXPECT_EQ(coarse.fetch(first.own_stream()), oracle(picture.view(), {}));
}

TEST_F(Workspace, AGraphInDeviceMemory) {
  Executor executor(placement());
  Random random(8);
  const EdgeList graph = random_graph(random, 500);
  const DeviceArray<WeightedEdge> edges(executor, graph.edges);
  const DeviceArray<i32> labels(executor, Labels(graph.nodes));
  Segmenter({.k = 30}, placement())
      .segment(GraphView{graph.nodes, {edges.data(), graph.edges.size()}, executor.memory()},
               {labels.data(), graph.nodes, 1, executor.memory()});
  EXPECT_EQ(labels.fetch(), oracle(graph, {.k = 30}));
}

TEST_F(Workspace, AHostPointerPassedAsDeviceMemoryIsRefused) {
  const Picture picture = photograph(8, 8, 1);
  ImageView image = picture.view();
  image.memory = Memory::device;
  Segmenter segmenter({}, placement());
  EXPECT_THROW(segmenter.segment(image), InvalidInput);
  EXPECT_EQ(segmenter.segment(picture.view()).labels, oracle(picture.view(), {}));
}

TEST_F(Workspace, StaysWithinItsBytesPerPixelOnTheWorstInput) {
  // With k = 0 no pixel of noise joins another before the size pass, so every edge is kept.
  Random random(1);
  const int width = on_gpu() ? effort(1920, 200) : 1920;
  const int height = width * 9 / 16;
  const Picture noise =
      paint(width, height, 3, [&](int, int, int) { return random.between(0, 255); });
  Segmenter segmenter({.sigma = 0, .k = 0}, placement(1));
  segmenter.segment(noise.view());
  EXPECT_GT(segmenter.workspace_bytes(), std::size_t{40} * width * height);
  // A GPU also holds copies of the image and the labels.
  EXPECT_LE(segmenter.workspace_bytes(),
            std::size_t{on_gpu() ? 96u + 3 + 4 : 88u} * width * height);
}

TEST(GrowingBuffer, KeepsItsItemsAndReservesLittleMoreThanThey) {
  GrowingBuffer<u32> buffer;
  buffer.expect_at_most(100);
  EXPECT_GE(buffer.capacity(), 100u);
  buffer.expect_at_most(std::size_t{1} << 40);
  u32 filled = 0;
  for (u32 count = 1000; count < 6'000'000; count += count / 2) {
    u32* const items = buffer.grow_to(count);
    std::iota(items + filled, items + count, filled);
    filled = count;
    EXPECT_LE(buffer.capacity(), count + count / 4 + kHugePage / sizeof(u32));
  }
  u32 in_place = 0;
  for (u32 i = 0; i < filled; ++i) in_place += buffer.data()[i] == i;
  EXPECT_EQ(in_place, filled);
}

TEST(HostBuffer, KeepsItsBytesWhileOthersComeAndGoAndItsThreadEnds) {
  std::vector<Buffer<u8>> buffers(12);
  std::jthread([&] {
    Random random(5);
    for (int step = 0; step < 200; ++step) {
      const int i = random.between(0, int(buffers.size()) - 1);
      buffers[i] = Buffer<u8>(random.between(1, 4096) << random.between(0, 10));
      std::fill_n(buffers[i].data(), buffers[i].bytes(), u8(i));
    }
  }).join();
  for (std::size_t i = 0; i < buffers.size(); ++i) {
    const std::span bytes(buffers[i].data(), buffers[i].bytes());
    EXPECT_EQ(std::ranges::count(bytes, u8(i)), std::ssize(bytes));
    EXPECT_EQ(reinterpret_cast<std::uintptr_t>(bytes.data()) % 256, 0u);
  }
}

}  // namespace
}  // namespace felzen::test
