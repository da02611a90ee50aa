#include "host/io/formats/tiff_file.hpp"

#include <felzen/error.hpp>

#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <mutex>
#include <set>

namespace felzen::io {
namespace {

TiffFile& file_of(void* self) { return *static_cast<TiffFile*>(self); }

// Before version 4.5, libtiff has only handlers for the whole process. They also get the messages
// of other libraries' files.
class OwnFiles {
 public:
  void add(const void* file) {
    const std::scoped_lock lock(mutex_);
    files_.insert(file);
  }
  void remove(const void* file) {
    const std::scoped_lock lock(mutex_);
    files_.erase(file);
  }
  bool contain(const void* file) {
    const std::scoped_lock lock(mutex_);
    return files_.contains(file);
  }

 private:
  std::mutex mutex_;
  std::set<const void*> files_;
};

OwnFiles& own_files() {
  static OwnFiles files;
  return files;
}

std::string format_message(const char* format, va_list list) {
  char text[256];
  std::vsnprintf(text, sizeof text, format, list);
  return text;
}

// The JPEG and fax codecs only warn where they make pixels up.
bool means_lost_pixels(std::string_view warning) {
  constexpr std::string_view kSigns[] = {"Premature", "Corrupt JPEG", "Line length mismatch",
                                         "Improper JPEG strip"};
  return std::ranges::any_of(kSigns, [&](auto sign) { return warning.contains(sign); });
}

}  // namespace

TiffFile::TiffFile(const FileReader& input) : input_(&input) { open("r"); }

TiffFile::TiffFile(std::string& output, bool big_tiff) : output_(&output) {
  open(big_tiff ? "w8" : "w");
}

TiffFile::TiffFile(int descriptor) : descriptor_(descriptor) { open("w8"); }

TiffFile::~TiffFile() {
  TIFFClose(tiff_);
  own_files().remove(this);
}

void TiffFile::open(const char* mode) {
  static std::once_flag handlers_set;
  std::call_once(handlers_set, [] {
    TIFFSetErrorHandler(nullptr);
    TIFFSetWarningHandler(nullptr);
    TIFFSetErrorHandlerExt(on_error);
    TIFFSetWarningHandlerExt(on_warning);
  });
  const auto on_close = [](void*) { return 0; };
  const auto on_size = [](void* self) -> toff_t { return file_of(self).size(); };
  const auto on_map = [](void* self, void** data, toff_t* size) {
    const std::string_view loaded = file_of(self).input_->loaded();
    *data = const_cast<char*>(loaded.data());
    *size = loaded.size();
    return int{!loaded.empty()};
  };
  own_files().add(this);
  tiff_ = TIFFClientOpen("TIFF", mode, this, on_read, on_write, on_seek, on_close, on_size, on_map,
                         nullptr);
  if (!tiff_) own_files().remove(this);
  check(tiff_ != nullptr);
}

void TiffFile::select_directory(std::uint64_t offset) {
  undeclared_samples_ = false;
  check(TIFFSetSubDirectory(tiff_, offset));
  problem_.clear();
}

void TiffFile::check(bool succeeded) const {
  if (succeeded) return;
  throw Error((!input_ ? "cannot encode TIFF: " : "the TIFF file is truncated or corrupt: ") +
              (problem_.empty() ? "data is missing" : problem_));
}

void TiffFile::on_error(void* self, const char* /*module*/, const char* format, va_list list) {
  if (own_files().contain(self) && file_of(self).problem_.empty())
    file_of(self).problem_ = format_message(format, list);
}

void TiffFile::on_warning(void* self, const char* /*module*/, const char* format, va_list list) {
  if (!own_files().contain(self)) return;
  TiffFile& file = file_of(self);
  const std::string warning = format_message(format, list);
  if (warning.contains("extraneous bytes")) {
    file.surplus_jpeg_data_ = true;
  } else if (file.problem_.empty() && means_lost_pixels(warning)) {
    file.problem_ = warning;
  }
  if (warning.contains("ExtraSamples doesn't match")) file.undeclared_samples_ = true;
}

tmsize_t TiffFile::on_read(void* self, void* to, tmsize_t size) {
  TiffFile& file = file_of(self);
  std::size_t count = 0;
  try {
    if (file.input_) {
      count = file.input_->copy(to, file.position_, size);
    } else if (!file.output_) {
      count = std::max<ssize_t>(pread(file.descriptor_, to, size, off_t(file.position_)), 0);
    } else if (file.position_ < file.size()) {
      count = file.output_->copy(static_cast<char*>(to), size, file.position_);
    }
  } catch (const Error& error) {
    file.problem_ = error.what();
  }
  file.position_ += count;
  return count;
}

tmsize_t TiffFile::on_write(void* self, void* from, tmsize_t size) {
  TiffFile& file = file_of(self);
  if (!file.output_) {
    errno = ENOSPC;  // What a short write means.
    if (pwrite(file.descriptor_, from, size, off_t(file.position_)) != size) {
      file.problem_ = system_cause();
      return -1;
    }
    file.written_ = std::max(file.written_, file.position_ += size);
    return size;
  }
  std::string& output = *file.output_;
  try {
    output.resize(std::max(output.size(), file.position_ + size));
  } catch (const std::bad_alloc&) {
    return -1;
  }
  std::copy_n(static_cast<const char*>(from), size, output.data() + file.position_);
  file.position_ += size;
  return size;
}

toff_t TiffFile::on_seek(void* self, toff_t offset, int whence) {
  TiffFile& file = file_of(self);
  if (whence == SEEK_CUR) offset += file.position_;
  if (whence == SEEK_END) offset += file.size();
  return file.position_ = offset;
}

}  // namespace felzen::io
