#include "host/io/formats/tiff_file.hpp"

#include <felzen/error.hpp>

#include <algorithm>
#include <cstdio>
#include <memory>

namespace felzen::io {
namespace {

TiffFile& file_of(void* self) { return *static_cast<TiffFile*>(self); }

std::string format_message(const char* format, va_list list) {
  char text[256];
  std::vsnprintf(text, sizeof text, format, list);
  return text;
}

bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

// The JPEG and fax codecs only warn where they make pixels up.
bool means_lost_pixels(std::string_view warning) {
  constexpr std::string_view kSigns[] = {"Premature", "Corrupt JPEG", "Line length mismatch",
                                         "Improper JPEG strip"};
  return !contains(warning, "extraneous bytes") &&
         std::ranges::any_of(kSigns, [&](auto sign) { return contains(warning, sign); });
}

}  // namespace

TiffFile::TiffFile(std::string_view bytes) : bytes_(bytes) { open("r"); }

TiffFile::TiffFile(std::string& output, bool big_tiff) : output_(&output) {
  open(big_tiff ? "w8" : "w");
}

TiffFile::~TiffFile() { TIFFClose(tiff_); }

void TiffFile::open(const char* mode) {
  const std::unique_ptr<TIFFOpenOptions, void (*)(TIFFOpenOptions*)> options(TIFFOpenOptionsAlloc(),
                                                                             TIFFOpenOptionsFree);
  if (!options) throw std::bad_alloc();
  TIFFOpenOptionsSetErrorHandlerExtR(options.get(), on_error, this);
  TIFFOpenOptionsSetWarningHandlerExtR(options.get(), on_warning, this);
  const auto on_close = [](void*) { return 0; };
  const auto on_size = [](void* self) -> toff_t { return file_of(self).size(); };
  const auto on_map = [](void* self, void** data, toff_t* size) {
    *data = const_cast<char*>(file_of(self).bytes_.data());
    *size = file_of(self).size();
    return 1;
  };
  tiff_ = TIFFClientOpenExt("TIFF", mode, this, on_read, on_write, on_seek, on_close, on_size,
                            on_map, nullptr, options.get());
  check(tiff_ != nullptr);
}

void TiffFile::select_directory(std::uint64_t offset) {
  undeclared_samples_ = false;
  check(TIFFSetSubDirectory(tiff_, offset));
  problem_.clear();
}

void TiffFile::check(bool succeeded) const {
  if (succeeded) return;
  throw Error((output_ ? "cannot encode TIFF: " : "the TIFF file is truncated or corrupt: ") +
              (problem_.empty() ? "data is missing" : problem_));
}

int TiffFile::on_error(TIFF* /*tiff*/, void* self, const char* /*module*/, const char* format,
                       va_list list) {
  if (file_of(self).problem_.empty()) file_of(self).problem_ = format_message(format, list);
  return 1;
}

int TiffFile::on_warning(TIFF* /*tiff*/, void* self, const char* /*module*/, const char* format,
                         va_list list) {
  TiffFile& file = file_of(self);
  const std::string warning = format_message(format, list);
  if (file.problem_.empty() && means_lost_pixels(warning)) file.problem_ = warning;
  if (contains(warning, "ExtraSamples doesn't match")) file.undeclared_samples_ = true;
  return 1;
}

tmsize_t TiffFile::on_read(void* self, void* to, tmsize_t size) {
  TiffFile& file = file_of(self);
  if (file.position_ >= file.size()) return 0;
  const std::size_t count = file.bytes_.copy(static_cast<char*>(to), size, file.position_);
  file.position_ += count;
  return count;
}

tmsize_t TiffFile::on_write(void* self, void* from, tmsize_t size) {
  TiffFile& file = file_of(self);
  std::string& output = *file.output_;
  try {
    output.resize(std::max(output.size(), file.position_ + size));
  } catch (const std::bad_alloc&) {
    return -1;
  }
  std::copy_n(static_cast<const char*>(from), size, output.data() + file.position_);
  file.position_ += size;
  file.bytes_ = output;
  return size;
}

toff_t TiffFile::on_seek(void* self, toff_t offset, int whence) {
  TiffFile& file = file_of(self);
  if (whence == SEEK_CUR) offset += file.position_;
  if (whence == SEEK_END) offset += file.size();
  return file.position_ = offset;
}

}  // namespace felzen::io
