#pragma once

#include <tiffio.h>

#include <cstdarg>
#include <cstdint>
#include <string>
#include <string_view>

#include "host/io/file_reader.hpp"

namespace felzen::io {

/// A libtiff handle that keeps libtiff's messages instead of printing them. Any thread may use it,
/// one at a time.
class TiffFile {
 public:
  /// Reads `input`, which must outlive this.
  explicit TiffFile(const FileReader& input);
  /// Writes to `output`, which must outlive this.
  TiffFile(std::string& output, bool big_tiff);
  /// Writes a BigTIFF to an empty file, which stays open.
  explicit TiffFile(int descriptor);
  TiffFile(const TiffFile&) = delete;
  TiffFile& operator=(const TiffFile&) = delete;
  ~TiffFile();

  TIFF* get() const { return tiff_; }
  std::size_t size() const {
    if (input_) return input_->size();
    return output_ ? output_->size() : written_;
  }
  std::string_view description() const { return field<const char*>(TIFFTAG_IMAGEDESCRIPTION, ""); }

  /// A tag of the current directory, or the format's default for it, or `absent`.
  template <class Value>
  Value field(std::uint32_t tag, Value absent = {}) const {
    TIFFGetFieldDefaulted(tiff_, tag, &absent);
    return absent;
  }

  /// Moves to a directory, and forgets the messages about its tags.
  void select_directory(std::uint64_t offset);

  /// Throws with libtiff's message unless a call `succeeded`.
  void check(bool succeeded) const;

  /// Also throws where a codec reported damage and went on with made-up pixels.
  void check_pixels(bool succeeded) const { check(succeeded && problem_.empty()); }

  /// Whether the current directory has more samples than its colour model and tags explain.
  bool has_undeclared_samples() const { return undeclared_samples_; }

  /// Whether the JPEG codec found data left over, which is either padding or a sign of damage.
  bool has_surplus_jpeg_data() const { return surplus_jpeg_data_; }

 private:
  void open(const char* mode);
  static void on_error(void* self, const char* module, const char* format, va_list list);
  static void on_warning(void* self, const char* module, const char* format, va_list list);
  static tmsize_t on_read(void* self, void* to, tmsize_t size);
  static tmsize_t on_write(void* self, void* from, tmsize_t size);
  static toff_t on_seek(void* self, toff_t offset, int whence);

  const FileReader* input_ = nullptr;
  std::string* output_ = nullptr;
  int descriptor_ = -1;
  std::size_t written_ = 0;
  std::size_t position_ = 0;
  std::string problem_;
  bool undeclared_samples_ = false;
  bool surplus_jpeg_data_ = false;
  TIFF* tiff_ = nullptr;
};

}  // namespace felzen::io
