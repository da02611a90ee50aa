#include "host/eval/files/folders.hpp"

#include <algorithm>
#include <cmath>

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

// Relative to `folder`, and sorted. Hidden files, such as macOS's "._a.png", are left out.
std::vector<fs::path> list_files(const fs::path& folder, bool with_mat) {
  if (!fs::is_directory(folder)) throw io::FileError(folder, "is not a folder");
  std::vector<fs::path> files;
  constexpr auto kFollowLinks = fs::directory_options::follow_directory_symlink;
  for (fs::recursive_directory_iterator entry(folder, kFollowLinks), end; entry != end; ++entry) {
    const fs::path& path = entry->path();
    if (path.filename().native().starts_with('.') || leads_back_up(entry))
      entry.disable_recursion_pending();
    else if (!entry->is_directory() &&
             (io::has_image_extension(path) || (with_mat && is_mat_file(path))))
      files.push_back(path.lexically_relative(folder));
  }
  if (files.empty())
    throw io::FileError(folder, with_mat ? "holds no .mat or label files" : "holds no images");
  std::ranges::sort(files);
  return files;
}

std::string without_extension(fs::path path) { return path.replace_extension(); }

std::string image_name(const std::string& stem) {
  return io::has_image_extension(stem) ? without_extension(stem) : stem;
}

template <class Key>
void insert_once(std::map<Key, fs::path>& files, const Key& key, const fs::path& path) {
  const auto [first, fresh] = files.emplace(key, path);
  if (!fresh)
    throw io::FileError(path, "is for the same image as " + first->second.filename().string() +
                                  "; keep one of them");
}

FileByName list_by_name(const fs::path& folder, bool with_mat) {
  FileByName files;
  for (const fs::path& file : list_files(folder, with_mat))
    insert_once(files, image_name(without_extension(file)), folder / file);
  return files;
}

// Takes ".k500" off the end of `stem`.
std::optional<double> take_scale(std::string& stem) {
  const std::size_t mark = stem.rfind(".k");
  if (mark == std::string::npos) return std::nullopt;
  const std::optional<double> scale = io::to_number(std::string_view(stem).substr(mark + 2));
  if (!scale || !std::isfinite(*scale)) return std::nullopt;
  stem.resize(mark);
  return scale;
}

}  // namespace

FileByName list_truth(const fs::path& folder) { return list_by_name(folder, true); }
FileByName list_images(const fs::path& folder) { return list_by_name(folder, false); }

std::map<std::string, FileByScale> list_results(const fs::path& folder, const FileByName& truth) {
  std::map<std::string, FileByScale> results;
  for (const fs::path& file : list_files(folder, true)) {
    std::string stem = without_extension(file);
    const std::optional<double> scale =
        truth.contains(stem) || is_mat_file(file) ? std::nullopt : take_scale(stem);
    insert_once(results[image_name(stem)], scale, folder / file);
  }
  return results;
}

}  // namespace felzen::eval
