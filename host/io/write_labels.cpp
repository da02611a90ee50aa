#include "host/io/write_labels.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "host/io/bytes.hpp"
#include "host/io/file_error.hpp"
#include "host/io/formats/encoder.hpp"

namespace felzen::io {

LabelFormat label_format(const std::filesystem::path& path) {
  const std::string extension = lower_case_extension(path);
  if (extension == ".npy") return LabelFormat::npy;
  if (extension == ".png") return LabelFormat::png;
  if (extension == ".tif" || extension == ".tiff") return LabelFormat::tif;
  throw FileError(path, "the name of a label file must end in .npy, .png, .tif or .tiff");
}

void mark_sidecars_obsolete(AtomicFile& file) {
  const std::filesystem::path& path = file.path();
  for (const char* kind : {".aux.xml", ".msk", ".ovr"})
    file.obsolete.emplace_back(path.native() + kind);
  // A world file goes by the stem alone, so it may be that of an input.
  const auto is_there = [&](const char* extension) {
    return std::filesystem::exists(std::filesystem::path(path).replace_extension(extension));
  };
  if (std::filesystem::exists(path) &&
      std::ranges::count_if(std::array{".tif", ".tiff", ".TIF", ".TIFF"}, is_there) == 1)
    file.obsolete.push_back(std::filesystem::path(path).replace_extension(".tfw"));
}

void write_labels(AtomicFile& file, ConstLabelView host_labels, const GeoTags* georeferencing) {
  if (host_labels.memory != Memory::host || host_labels.width < 1 || host_labels.height < 1) {
    throw InvalidInput("labels to write must be in host memory, and not empty");
  }
  const auto write = [&](const std::string& bytes) { file.write(std::as_bytes(std::span(bytes))); };
  naming_file(file.path(), [&] {
    switch (label_format(file.path())) {
      case LabelFormat::png:
        write(encode_label_png(host_labels));
        break;
      case LabelFormat::tif:
        mark_sidecars_obsolete(file);
        write(encode_label_tiff(host_labels, georeferencing));
        break;
      case LabelFormat::npy:
        write(encode_npy_header("<i4", {host_labels.height, host_labels.width}));
        file.write(std::as_bytes(std::span(host_labels.data, host_labels.pixels())));
    }
  });
}

void write_labels(const std::filesystem::path& path, ConstLabelView host_labels,
                  const GeoTags* georeferencing) {
  AtomicFile file(path);
  write_labels(file, host_labels, georeferencing);
  file.commit();
}

}  // namespace felzen::io
