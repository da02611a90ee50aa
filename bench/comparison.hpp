// Times felzen's devices and a peer side by side. It needs only the core library.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <felzen/segmenter.hpp>

#include "bench/photo.hpp"

namespace felzen::bench {

inline constexpr Size kStandardSizes[] = {{481, 321}, {1280, 720}, {1920, 1080}, {3840, 2160}};

/// OpenCV's FH on packed RGB, on one thread.
using Peer = void (*)(const ImageView& image, const Options& options, std::int32_t* labels);

struct Plan {
  Options options;
  Placement placement;  ///< `automatic` adds the first GPU's rows, if there is one.
  double seconds_per_row = 1;
  Peer peer = nullptr;
};

struct Row {
  std::string image;
  Size size;
  std::string engine;
  int runs = 0;
  double median_ms = 0;
  double p99_ms = 0;
  /// Over the peer where that ran, and otherwise over one CPU thread.
  double speed_up = 1;
  /// Against one CPU thread at the same settings. Empty for that reference itself.
  std::optional<bool> labels_match;
  bool is_peer = false;
  int segments = 0;
  std::optional<double> bytes_per_pixel;  ///< Known for FH alone.
  std::vector<StageTime> stages;
};

std::vector<Row> compare(const Photo& photo, const Plan& plan);

/// Whether felzen's own rows all agree.
bool all_exact(std::span<const Row> rows);

}  // namespace felzen::bench
