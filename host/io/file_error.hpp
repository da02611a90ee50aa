#pragma once

#include <felzen/error.hpp>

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

/// What `errno` says.
std::string system_cause();

/// Runs `action`, and puts `path` on the errors of code that knows only the bytes.
template <class Action>
auto naming_file(const std::filesystem::path& path, const Action& action) {
  try {
    return action();
  } catch (const FileError&) {
    throw;
  } catch (const Error& error) {
    throw FileError(path, error.what());
  } catch (const std::bad_alloc&) {
    throw FileError(path, "not enough memory");
  }
}

}  // namespace felzen::io
