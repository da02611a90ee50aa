#pragma once

#include <memory>

#include "host/io/atomic_file.hpp"
#include "host/io/image.hpp"

namespace felzen::io {

class TiffFile;

/// Writes labels some rows at a time, as .npy or as a tiled BigTIFF. Throws `FileError`.
class LabelStream {
 public:
  /// Each call of `add` but the last has this many rows.
  static constexpr int kRows = 256;

  LabelStream(AtomicFile& file, int width, int height, const GeoTags* georeferencing);
  ~LabelStream();

  void add(const ConstLabelView& rows);

 private:
  AtomicFile& file_;
  std::unique_ptr<TiffFile> tiff_;
  int rows_left_;
  std::uint32_t tiles_ = 0;
};

}  // namespace felzen::io
