#include "host/eval/files/matio_module.hpp"

#include <matio.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <memory>
#include <mutex>

#include <felzen/error.hpp>
#include <felzen/limits.hpp>

namespace {

using felzen::Error;
using felzen::eval::StoredSegmentation;
using felzen::io::LabelImage;

// matio reports damage through one global log, and HDF5 is not thread-safe.
std::mutex library_mutex;
bool damaged = false;

template <class Text>  // Newer versions of matio make it const.
void note_damage(int level, Text* /*message*/) {
  damaged |= (level & (MATIO_LOG_LEVEL_ERROR | MATIO_LOG_LEVEL_CRITICAL)) != 0;
}

template <class Sample>
LabelImage from_columns(const matvar_t& matrix) {
  const std::size_t height = matrix.dims[0];
  const std::size_t width = matrix.dims[1];
  if (double(width) * double(height) > felzen::kMaxPixels) throw Error("holds too large a matrix");
  if (matrix.nbytes < width * height * sizeof(Sample)) throw Error("is corrupt");
  LabelImage image{std::vector<std::int32_t>(width * height), int(width), int(height)};
  const auto* const samples = static_cast<const Sample*>(matrix.data);
  for (std::size_t y = 0; y < height; ++y) {
    for (std::size_t x = 0; x < width; ++x) {
      const Sample sample = samples[x * height + y];
      if constexpr (sizeof(Sample) >= sizeof(std::int32_t)) {
        using Limits = std::numeric_limits<std::int32_t>;
        const auto value = double(sample);
        if (value != std::floor(value) || value < Limits::min() || value > Limits::max())
          throw Error("holds labels that are not 32-bit whole numbers");
      }
      // NOLINTNEXTLINE(bugprone-signed-char-misuse): int8 labels are signed numbers.
      image.labels[y * width + x] = std::int32_t(sample);
    }
  }
  return image;
}

LabelImage read_matrix(const matvar_t* matrix) {
  if (matrix && matrix->rank == 2 && matrix->data && !matrix->isComplex && matrix->dims[0] &&
      matrix->dims[1]) {
    switch (matrix->class_type) {
      case MAT_C_UINT8:
        return from_columns<std::uint8_t>(*matrix);
      case MAT_C_INT8:
        return from_columns<std::int8_t>(*matrix);
      case MAT_C_UINT16:
        return from_columns<std::uint16_t>(*matrix);
      case MAT_C_INT16:
        return from_columns<std::int16_t>(*matrix);
      case MAT_C_UINT32:
        return from_columns<std::uint32_t>(*matrix);
      case MAT_C_INT32:
        return from_columns<std::int32_t>(*matrix);
      case MAT_C_UINT64:
        return from_columns<std::uint64_t>(*matrix);
      case MAT_C_INT64:
        return from_columns<std::int64_t>(*matrix);
      case MAT_C_SINGLE:
        return from_columns<float>(*matrix);
      case MAT_C_DOUBLE:
        return from_columns<double>(*matrix);
      default:
        break;
    }
  }
  throw Error("has a cell with no full, real, two-dimensional matrix of labels");
}

StoredSegmentation read_cell(matvar_t* cell) {
  if (!cell || cell->class_type != MAT_C_STRUCT) return {read_matrix(cell), {}};
  const auto field = [&](const char* name) { return Mat_VarGetStructFieldByName(cell, name, 0); };
  StoredSegmentation human{read_matrix(field("Segmentation")), {}};
  if (const matvar_t* const drawn = field("Boundaries")) {
    const LabelImage map = read_matrix(drawn);
    if (map.width != human.width || map.height != human.height)
      throw Error("has Boundaries and a Segmentation of different sizes");
    human.boundary.resize(map.labels.size());
    std::ranges::transform(map.labels, human.boundary.begin(), [](int mark) { return mark != 0; });
  }
  return human;
}

}  // namespace

void felzen_matio_read(const char* path, std::vector<StoredSegmentation>* found) {
  const std::scoped_lock lock(library_mutex);
  Mat_LogInitFunc("felzen", note_damage);
  damaged = false;
  const std::unique_ptr<mat_t, decltype(&Mat_Close)> file(Mat_Open(path, MAT_ACC_RDONLY),
                                                          Mat_Close);
  if (!file) throw Error("is not a MATLAB file");
  std::unique_ptr<matvar_t, decltype(&Mat_VarFree)> cells(nullptr, Mat_VarFree);
  for (const char* const name : {"groundTruth", "segs"})
    if (!cells) cells.reset(Mat_VarRead(file.get(), name));
  if (damaged) throw Error("is corrupt");
  if (!cells || cells->class_type != MAT_C_CELL)
    throw Error("has no cell array named segs or groundTruth");
  const std::size_t count = cells->data ? cells->nbytes / sizeof(matvar_t*) : 0;
  if (count == 0) throw Error("holds no segmentation");
  for (std::size_t i = 0; i < count; ++i)
    found->push_back(read_cell(Mat_VarGetCell(cells.get(), int(i))));
}
