// FH on an image that does not fit in memory, with exactly the labels of the whole image.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>

#include <felzen/error.hpp>
#include <felzen/image.hpp>
#include <felzen/options.hpp>

namespace felzen {

inline constexpr std::int64_t kMaxLargePixels = 20'000'000'000;

struct LargeImage {
  /// Without pointers. Its range must be given, unless the samples are 8-bit unsigned.
  ImageView shape;
  /// Gives those rows, in host memory, until the next call. Each row is asked for once, in order.
  std::function<ImageView(int top, int rows)> read;
};

struct LargeOptions {
  std::size_t memory = std::size_t{4} << 30;
  /// For files that have no name there, and so vanish however the process ends.
  std::string scratch_folder = ".";
  int threads = 0;
  int strip_rows = 0;  ///< How many rows to read at once. 0 goes by the memory.
  /// Called now and then with a stage's name and how much of it is done. It may throw to stop.
  std::function<void(const char* stage, double done)> progress{};
};

/// It runs on the CPU. A photograph needs about one byte of memory and 16 of scratch space per
/// pixel. `OutOfMemory` says how much would do.
class LargeSegmentation {
 public:
  /// Does the work. The options must be plain FH.
  LargeSegmentation(const LargeImage& image, const Options& options, const LargeOptions& large);
  ~LargeSegmentation();

  int segments() const;
  /// What it holds in memory from now on.
  std::size_t bytes() const;
  /// Fills whole rows from `top`. Rows may be read again, but none before all above it have been.
  void read(int top, const LabelView& host_labels);

 private:
  class Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace felzen
