#include "host/eval/files/folders.hpp"

#include <algorithm>

#include <felzen/variants.hpp>

#include "host/eval/files/segmentations.hpp"
#include "host/io/bytes.hpp"
#include "host/io/file_error.hpp"
#include "host/io/read_image.hpp"

namespace felzen::eval {
namespace {

namespace fs = std::filesystem;

// Following such a link would never end.
bool leads_back_up(const fs::recursive_directory_iterator& entry) {
  if (!entry->is_symlink() || !entry->is_directory()) return false;
  fs::path above = entry->path();
  for (int level = 0; level <= entry.depth(); ++level) {
    above = above.parent_path();
    if (fs::equivalent(above, entry->path())) return true;
  }
  return false;
}

struct Kind {
  bool (*includes)(const fs::path& file);
  const char* name;
};

constexpr Kind kImages{io::has_image_extension, "images"};
constexpr Kind kLabels{
    [](const fs::path& file) {
      return is_mat_file(file) ||
             (io::has_image_extension(file) && !file.filename().native().contains(".preview."));
    },
    ".mat or label files"};
constexpr Kind kBoxes{[](const fs::path& file) {
                        const std::string name = file.filename();
                        return io::lower_case_extension(file) == ".csv" &&
                               !name.contains(".stats.") && !name.contains(".adjacency.");
                      },
                      ".csv files"};

// Relative to `folder`, and sorted. Hidden files, such as macOS's "._a.png", are left out.
std::vector<fs::path> list_files(const fs::path& folder, Kind kind) {
  if (!fs::is_directory(folder)) throw io::FileError(folder, "is not a folder");
  std::vector<fs::path> files;
  constexpr auto kFollowLinks = fs::directory_options::follow_directory_symlink;
  for (fs::recursive_directory_iterator entry(folder, kFollowLinks), end; entry != end; ++entry) {
    const fs::path& path = entry->path();
    if (path.filename().native().starts_with('.') || leads_back_up(entry))
      entry.disable_recursion_pending();
    else if (!entry->is_directory() && kind.includes(path))
      files.push_back(path.lexically_relative(folder));
  }
  if (files.empty()) throw io::FileError(folder, "holds no " + std::string(kind.name));
  std::ranges::sort(files);
  return files;
}

std::string without_extension(fs::path path) { return path.replace_extension(); }

std::string image_name(std::string stem) {
  if (stem.ends_with(".boxes")) stem = without_extension(stem);
  return io::has_image_extension(stem) ? without_extension(stem) : stem;
}

template <class Key>
void insert_once(std::map<Key, fs::path>& files, const Key& key, const fs::path& path) {
  const auto [first, fresh] = files.emplace(key, path);
  if (!fresh)
    throw io::FileError(path, "is for the same image as " + first->second.filename().string() +
                                  "; keep one of them");
}

FileByName list_by_name(const fs::path& folder, Kind kind) {
  FileByName files;
  for (const fs::path& file : list_files(folder, kind))
    insert_once(files, image_name(without_extension(file)), folder / file);
  return files;
}

}  // namespace

FileByName list_truth(const fs::path& folder) { return list_by_name(folder, kLabels); }
FileByName list_images(const fs::path& folder) { return list_by_name(folder, kImages); }
FileByName list_boxes(const fs::path& folder) { return list_by_name(folder, kBoxes); }

std::map<std::string, FileByScale> list_results(const fs::path& folder, const FileByName& truth) {
  std::map<std::string, FileByScale> results;
  for (const fs::path& file : list_files(folder, kLabels)) {
    std::string stem = without_extension(file);
    const NamedValues scale =
        truth.contains(stem) || is_mat_file(file) ? NamedValues() : take_suffix(stem);
    insert_once(results[image_name(stem)], scale, folder / file);
  }
  return results;
}

}  // namespace felzen::eval
