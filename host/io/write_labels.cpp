#include "host/io/write_labels.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "host/io/atomic_file.hpp"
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

void write_labels(const std::filesystem::path& path, LabelView host_labels,
                  const GeoTags* georeferencing) {
  if (host_labels.memory != Memory::host || host_labels.width < 1 || host_labels.height < 1) {
    throw InvalidInput("labels to write must be in host memory, and not empty");
  }
  naming_file(path, [&] {
    switch (label_format(path)) {
      case LabelFormat::png:
        write_file(path, encode_label_png(host_labels));
        break;
      case LabelFormat::tif:
        write_file(path, encode_label_tiff(host_labels, georeferencing));
        break;
      case LabelFormat::npy: {
        const std::string header = encode_label_npy_header(host_labels);
        AtomicFile file(path);
        file.write(std::as_bytes(std::span(header)));
        file.write(std::as_bytes(std::span(host_labels.data, host_labels.pixels())));
        file.commit();
      }
    }
  });
}

}  // namespace felzen::io
