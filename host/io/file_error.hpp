#pragma once

#include <felzen/error.hpp>
#include <felzen/image.hpp>

#include <cerrno>
#include <filesystem>
#include <new>
#include <string>
#include <string_view>

namespace felzen::io {

/// The message is one line, "PATH: cause".
class FileError : public Error {
 public:
  FileError(const std::filesystem::path& path, std::string_view cause);
};

/// How large an image is, as far as reading it has shown. Without pixels until the header is read.
struct Extent {
  ImageView shape;
  std::size_t decoder_bytes = 0;  ///< For the file itself, and for a module that is yet to load.
};

/// A file that may well be sound, and readable with more memory.
class NoMemoryForFile : public FileError {
 public:
  NoMemoryForFile(const std::filesystem::path& path, const Extent& extent)
      : FileError(path, "not enough memory"), extent_(extent) {}

  const Extent& extent() const { return extent_; }

 private:
  Extent extent_;
};

/// What `errno` says.
std::string system_cause();

/// Runs `action`, and puts `path` on the errors of code that knows only the bytes. The action
/// may fill in `extent` as it goes.
template <class Action>
auto naming_file(const std::filesystem::path& path, const Action& action,
                 const Extent& extent = {}) {
  errno = 0;
  try {
    return action();
  } catch (const FileError&) {
    throw;
  } catch (const OutOfMemory&) {
    throw NoMemoryForFile(path, extent);
  } catch (const Error& error) {
    // Codecs report a failed malloc as they report damage.
    if (errno == ENOMEM) throw NoMemoryForFile(path, extent);
    throw FileError(path, error.what());
  } catch (const std::bad_alloc&) {
    throw NoMemoryForFile(path, extent);
  }
}

}  // namespace felzen::io
