// Files of volumes and of their labels.
#pragma once

#include <felzen/volume.hpp>

#include "host/io/atomic_file.hpp"
#include "host/io/file_reader.hpp"
#include "host/io/read_image.hpp"

namespace felzen::io {

struct Volume {
  Image slices;  ///< Each below the one before.
  int depth = 1;
  std::optional<std::array<double, 3>> spacing{};  ///< Along z, y and x, if the file says.
  std::string axes = "zyx";  ///< The order in which an array stores them. Its labels keep that.
  std::string nifti_header{};

  VolumeView view() const { return {slices.view, depth, spacing.value_or(std::array{1., 1., 1.})}; }
};

bool has_nifti_extension(const std::filesystem::path& path);

/// Throws `InvalidInput` unless they are z, y and x, and perhaps c, in some order.
void check_axes(const std::string& axes);

/// A .npy array with those axes, a TIFF stack or a NIfTI file. `page` chooses among several
/// volumes. Throws `FileError`.
Volume read_volume(const std::filesystem::path& path, const std::string& axes,
                   const ReadOptions& options);

/// Throws `FileError` unless the name ends in .npy, .tif, .tiff, .nii or .nii.gz.
void check_volume_format(const std::filesystem::path& path);
void write_volume_labels(AtomicFile& file, const ConstLabelView& labels, const Volume& like);

// The formats. These throw `Error` with a cause that names no file.
Volume decode_npy_volume(const FileReader& file, const std::string& axes);
Volume decode_nifti(const std::filesystem::path& path, std::optional<int> page);
void write_nifti_labels(AtomicFile& file, const ConstLabelView& labels, const Volume& like);

}  // namespace felzen::io
