// The device under test, which FELZEN_TEST_DEVICE names: the same tests run on the CPU, on a GPU
// and on the emulator.
#pragma once

#include <gtest/gtest.h>

#include <cstdlib>
#include <string>
#include <string_view>
#include <vector>

#include <felzen/error.hpp>

#include "cuda/runtime/executor.hpp"
#include "host/base/numbers.hpp"

namespace felzen::test {

inline Device device_under_test() {
  const char* const name = std::getenv("FELZEN_TEST_DEVICE");
  return Device::parse(name ? name : "cpu");
}

class OnDevice : public testing::Test {
 public:
  static Placement placement(int threads = 2) { return {device_under_test(), threads}; }
  static bool on_gpu() { return device_under_test().kind == Device::Kind::cuda; }

  /// The emulator and compute-sanitizer are slow, and get fewer and smaller cases.
  static int effort(int full, int slow) {
    static const bool is_slow =
        std::getenv("FELZEN_TEST_SLOW") || (on_gpu() && list_gpus().at(0).name == "emulator");
    return is_slow ? slow : full;
  }

 protected:
  void SetUp() override {
    if (on_gpu() && list_gpus().empty()) GTEST_SKIP() << "no GPU";
  }
};

/// A copy of host data in an executor's memory.
template <class T>
class DeviceArray {
 public:
  DeviceArray(Executor& executor, const std::vector<T>& items)
      : executor_(executor), buffer_(executor.space()), count_(items.size()) {
    const Executor::Call call(executor, {});
    executor.copy(buffer_.reserve(count_), items.data(), count_);
    executor.wait();
  }

  T* data() const { return buffer_.data(); }

  /// Waits for `stream` alone.
  std::vector<T> fetch(Stream stream = {}) const {
    const Executor::Call call(executor_, stream);
    return executor_.fetch(data(), count_);
  }

 private:
  Executor& executor_;
  Buffer<T> buffer_;
  std::size_t count_;
};

inline bool contains(std::string_view text, std::string_view part) { return text.contains(part); }

/// The message of the `InvalidInput` that `call` throws.
template <class Call>
std::string refusal(Call call) {
  try {
    call();
  } catch (const InvalidInput& error) {
    return error.what();
  }
  return "(accepted)";
}

}  // namespace felzen::test
