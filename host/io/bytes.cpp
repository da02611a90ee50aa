#include "host/io/bytes.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cctype>
#include <cerrno>
#include <charconv>

#include "cuda/executor/huge_pages.hpp"
#include "host/io/file_error.hpp"

namespace felzen::io {
namespace {

// Larger files are mapped, so that one page of a huge stack costs only that page.
constexpr std::size_t kMapFrom = std::size_t{64} << 20;
constexpr std::size_t kFirstPipeRead = std::size_t{64} << 10;

FileBytes map_file(int descriptor, std::size_t size) {
  void* data =
      mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_NORESERVE, descriptor, 0);
  if (data == MAP_FAILED) throw Error(system_cause());
  return {Buffer(static_cast<std::uint8_t*>(data), [size](void* start) { munmap(start, size); }),
          size};
}

FileBytes read_to_end(int descriptor, std::size_t capacity) {
  FileBytes file{allocate(capacity)};
  while (true) {
    if (file.size == capacity) {
      capacity *= 2;
      Buffer larger = allocate(capacity);
      std::copy_n(file.buffer.get(), file.size, larger.get());
      file.buffer = std::move(larger);
    }
    const ssize_t count = read(descriptor, file.buffer.get() + file.size, capacity - file.size);
    if (count == 0) return file;
    if (count > 0) {
      file.size += count;
    } else if (errno != EINTR) {
      throw Error(system_cause());
    }
  }
}

}  // namespace

Buffer allocate(std::size_t size) {
  if (size < kHugePage) return Buffer(new std::uint8_t[size]);
  return std::static_pointer_cast<std::uint8_t[]>(map_huge_pages(size));
}

FileBytes read_bytes(const std::filesystem::path& path) {
  return naming_file(path, [&] {
    const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) throw Error(system_cause());
    const auto closer = [](const int* open_file) { close(*open_file); };
    const std::unique_ptr<const int, decltype(closer)> guard(&descriptor, closer);

    struct stat status{};
    if (fstat(descriptor, &status) != 0) throw Error(system_cause());
    if (S_ISDIR(status.st_mode)) throw Error("is a folder, not a file");
    if (S_ISCHR(status.st_mode)) throw Error("is a device, not a file");
    const auto size = static_cast<std::size_t>(status.st_size);
    if (size >= kMapFrom) return map_file(descriptor, size);
    return read_to_end(descriptor, size > 0 ? size + 1 : kFirstPipeRead);
  });
}

std::uint32_t load_integer(std::string_view bytes, std::size_t offset, int size,
                           std::endian order) {
  if (offset + size > bytes.size()) throw Error("the file is truncated");
  std::uint32_t value = 0;
  for (int i = 0; i < size; ++i) {
    const int place = order == std::endian::big ? i : size - 1 - i;
    value = value << 8 | static_cast<std::uint8_t>(bytes[offset + place]);
  }
  return value;
}

void append_big_endian(std::string& bytes, std::uint32_t value) {
  for (int shift = 24; shift >= 0; shift -= 8) bytes += static_cast<char>(value >> shift);
}

std::optional<double> to_number(std::string_view text) {
  double number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  return error == std::errc() && end == text.end() ? std::optional(number) : std::nullopt;
}

std::string lower_case_extension(const std::filesystem::path& path) {
  std::string extension = path.extension();
  for (char& letter : extension) letter = std::tolower(static_cast<unsigned char>(letter));
  return extension;
}

}  // namespace felzen::io
