// Scores a folder against human segmentations.
#pragma once

#include <filesystem>
#include <functional>
#include <limits>

#include <felzen/device.hpp>

#include "host/eval/summary.hpp"
#include "host/eval/sweep.hpp"
#include "host/io/read_image.hpp"

namespace felzen::eval {

struct Benchmark {
  std::filesystem::path truth;
  std::filesystem::path images;  ///< Stored results need them only for the E index.
  io::ReadOptions reading;
  std::optional<ValueRange> range;
  std::size_t first = std::numeric_limits<std::size_t>::max();  ///< Images, by name as text.
  bool matching = true;
  Placement placement;  ///< Each thread takes an image at a time.
};

struct Evaluation {
  std::size_t images = 0;
  std::vector<Setting> settings;
  Summary summary;
  std::vector<std::string> warnings;
};

/// Every image with a truth file must have a result of its size at every setting.
Evaluation evaluate_results(const Benchmark& benchmark, const std::filesystem::path& results);

/// Segments each image at each setting.
Evaluation evaluate_method(const Benchmark& benchmark, const std::vector<Setting>& settings,
                           const std::function<Options(const Setting&)>& options_for);

}  // namespace felzen::eval
