#include "host/eval/files/segmentations.hpp"

#include "host/eval/files/matio_module.hpp"
#include "host/io/bytes.hpp"
#include "host/io/file_error.hpp"
#include "host/io/module.hpp"

namespace felzen::eval {
namespace {

// matio reads some truncated files of version 5 without complaint.
void check_complete(std::string_view file) {
  constexpr std::size_t kHeaderBytes = 128;
  constexpr std::size_t kTagBytes = 8;
  constexpr std::uint32_t kVersion5 = 0x100;
  if (file.size() < kHeaderBytes) throw Error("is too short to be a MATLAB file");
  const std::endian order = file[kHeaderBytes - 2] == 'I' ? std::endian::little : std::endian::big;
  if (io::load_integer(file, kHeaderBytes - 4, 2, order) != kVersion5) return;
  std::size_t end = kHeaderBytes;
  while (end + kTagBytes <= file.size())
    end += kTagBytes + io::load_integer(file, end + 4, 4, order);
  if (end > file.size()) throw Error("is truncated");
}

}  // namespace

bool is_mat_file(const std::filesystem::path& path) {
  return io::lower_case_extension(path) == ".mat";
}

std::vector<StoredSegmentation> read_segmentations(const std::filesystem::path& path) {
  std::vector<StoredSegmentation> found;
  if (!is_mat_file(path)) {
    found.push_back({io::read_labels(path), {}});
    return found;
  }
  io::naming_file(path, [&] {
    check_complete(io::read_bytes(path).text());
    static auto* const read = reinterpret_cast<decltype(&felzen_matio_read)>(
        io::module_symbol("libfelzen_matio.so", "felzen_matio_read"));
    read(path.c_str(), &found);
  });
  return found;
}

}  // namespace felzen::eval
