// A merge tree as NumPy's .npz, which is a ZIP archive of .npy files. docs/trees.md has the format.
#include <libdeflate.h>

#include <felzen/merge_tree.hpp>

#include "host/io/formats/encoder.hpp"

namespace felzen::io {
namespace {

constexpr std::int32_t kTreeVersion = 1;

class Archive {
 public:
  void add(const std::string& name, std::string array, std::span<const std::byte> data) {
    array.append(reinterpret_cast<const char*>(data.data()), data.size());
    const std::unique_ptr<libdeflate_compressor, void (*)(libdeflate_compressor*)> compressor(
        libdeflate_alloc_compressor(1), libdeflate_free_compressor);
    if (!compressor) throw std::bad_alloc();
    std::string packed(libdeflate_deflate_compress_bound(compressor.get(), array.size()), 0);
    packed.resize(libdeflate_deflate_compress(compressor.get(), array.data(), array.size(),
                                              packed.data(), packed.size()));
    // Version 2.0, no flags, deflated, and dated 1980-01-01 so that equal trees give equal files.
    const std::string fields =
        shorts({20, 0, 8, 0, 33}) +
        longs({libdeflate_crc32(0, array.data(), array.size()), packed.size(), array.size()}) +
        shorts({name.size(), 0});
    directory_ +=
        "PK\1\2" + shorts({20}) + fields + shorts({0, 0, 0}) + longs({0, files_.size()}) + name;
    files_ += "PK\3\4" + fields + name + packed;
    ++count_;
  }

  std::string finish() const {
    return files_ + directory_ + "PK\5\6" + shorts({0, 0, count_, count_}) +
           longs({directory_.size(), files_.size()}) + shorts({0});
  }

 private:
  static std::string numbers(std::initializer_list<std::size_t> values, std::size_t size) {
    std::string bytes;
    for (const std::size_t value : values) {
      if (value >> 8 * size) throw Error("a tree's file is limited to 4 GiB");
      bytes.append(reinterpret_cast<const char*>(&value), size);
    }
    return bytes;
  }
  static std::string shorts(std::initializer_list<std::size_t> values) {
    return numbers(values, 2);
  }
  static std::string longs(std::initializer_list<std::size_t> values) { return numbers(values, 4); }

  std::string files_;
  std::string directory_;
  std::size_t count_ = 0;
};

}  // namespace

std::string encode_tree(const Hierarchy& hierarchy) {
  Archive archive;
  const auto add_number = [&](const std::string& name, std::int32_t number) {
    archive.add(name, encode_npy_header("<i4", {}), std::as_bytes(std::span(&number, 1)));
  };
  add_number("version.npy", kTreeVersion);
  add_number("start_label.npy", hierarchy.start_label);
  add_number("merges.npy", std::int32_t(hierarchy.tree.merges().size()));
  archive.add("leaves.npy", encode_npy_header("<i4", {hierarchy.height, hierarchy.width}),
              std::as_bytes(std::span(hierarchy.leaves)));
  const std::vector<MergeTree::Link> linkage = hierarchy.tree.linkage();
  archive.add("linkage.npy", encode_npy_header("<f8", {std::ssize(linkage), 4}),
              std::as_bytes(std::span(linkage)));
  return archive.finish();
}

}  // namespace felzen::io
