#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include <felzen/variants.hpp>

#include "host/io/read_image.hpp"

namespace felzen::jobs {

/// All that decides an image file's labels.
struct Settings {
  std::vector<Variant> variants;
  io::ReadOptions reading;
  std::optional<ValueRange> range;        ///< Overrides the file's own.
  std::vector<ValueRange> band_ranges{};  ///< In place of that, as `BandLevels` takes them.

  /// All variants have its method and its way of merging.
  const Options& first() const { return variants.front().options; }
  /// In every variant, and without markers.
  bool is_plain_fh() const;
  io::Image read(const std::filesystem::path& path) const {
    return ranged(io::read_image(path, reading), path);
  }
  /// Gives what was read from `path` the range, and unless told not to, the bands' ranges.
  io::Image ranged(io::Image image, const std::filesystem::path& path, bool by_band = true) const;
};

/// Whether the two names lead to one file, or would once it is written.
bool same_file(const std::filesystem::path& a, const std::filesystem::path& b);

/// The start that the two names share.
std::filesystem::path common_folder(const std::filesystem::path& a, const std::filesystem::path& b);

}  // namespace felzen::jobs
