#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <vector>

#include "host/io/file_error.hpp"
#include "host/io/image.hpp"

namespace felzen::io {

struct ReadOptions {
  std::optional<int> page{};  ///< From 0. A file of several pages is refused without it.
  /// An image of the same size, whose zero, black or transparent pixels are masked out. If it has
  /// several pages, `page` chooses among them too.
  std::optional<std::filesystem::path> mask{};
  /// Object and background scribbles of the same size, as `mark_with` takes them.
  std::optional<std::filesystem::path> markers{};
  /// For .npy arrays of three or four axes, counted as in NumPy. Other files name their axes.
  std::optional<int> channel_axis{};
  int level = 0;             ///< Of a pyramid, where 0 is the largest.
  std::vector<int> bands{};  ///< From 1, in the order wanted. Empty for all.
  /// Called once the header is read, before the pixels take memory. It may throw to refuse them.
  std::function<void(const Extent&)> admit{};

  /// The files that are read with every image.
  std::vector<std::filesystem::path> companions() const;
  /// Those, and the image itself.
  std::vector<std::filesystem::path> files_read_with(const std::filesystem::path& image) const;
};

/// Reads a file or pipe, upright, in the format that its content shows. Throws `FileError`.
/// Safe to call from several threads.
Image read_image(const std::filesystem::path& path, const ReadOptions& options = {});

struct RowReader;

/// The same some rows at a time, without markers. Empty for a file that can only be read whole.
/// Reads throw `FileError` too.
std::optional<RowReader> open_rows(const std::filesystem::path& path, const ReadOptions& options);

/// Reads a file as `ReadOptions::mask` does. The result has the mask that it would give an image.
Image read_mask(const std::filesystem::path& path);

/// Whether the name, in any letter case, is that of a format that `read_image` reads.
bool has_image_extension(const std::filesystem::path& path);
bool has_slide_extension(const std::filesystem::path& path);

}  // namespace felzen::io
