#include "host/jobs/batch/listed_files.hpp"

#include <algorithm>

#include "host/io/file_list.hpp"
#include "host/jobs/batch/earlier_outputs.hpp"

namespace felzen::jobs {
namespace {

namespace fs = std::filesystem;

// Folders are resolved, so that ".." after a link means what it does to the system. A link to a
// file keeps its own name.
fs::path resolved(const fs::path& path) {
  std::error_code error;
  const fs::path absolute = fs::absolute(path);
  if (std::ranges::find(absolute, "..") == absolute.end()) return absolute.lexically_normal();
  const fs::path folder = fs::weakly_canonical(absolute.parent_path(), error);
  return (error ? absolute : folder / absolute.filename()).lexically_normal();
}

// Editors leave spaces around a name, and file managers quotes. Both may also be part of it.
fs::path as_meant(const fs::path& base, const std::string& name) {
  constexpr const char* kPadding = " \t\"";
  const std::size_t first = name.find_first_not_of(kPadding);
  if (first == std::string::npos) return base / name;
  const fs::path bare = base / name.substr(first, name.find_last_not_of(kPadding) + 1 - first);
  std::error_code ignored;
  return bare == base / name || fs::exists(base / name, ignored) ? base / name : bare;
}

// The deepest first.
std::vector<fs::path> folders_above(fs::path path) {
  std::vector<fs::path> folders;
  while (path.has_relative_path()) folders.push_back(path = path.parent_path());
  return folders;
}

}  // namespace

std::vector<fs::path> read_list(const fs::path& list) {
  std::vector<fs::path> names = io::read_file_list(list);
  const auto any_exists_in = [&](const fs::path& folder) {
    std::error_code ignored;
    return std::ranges::any_of(names, [&](const fs::path& name) {
      return as_meant({}, name).is_relative() && fs::exists(as_meant(folder, name), ignored);
    });
  };
  const fs::path beside = list.parent_path();
  const fs::path base = !any_exists_in({}) && any_exists_in(beside) ? beside : fs::path();
  for (fs::path& name : names) name = as_meant(base, name);
  return names;
}

ListedFiles::ListedFiles(const std::vector<fs::path>& files, const History& history)
    : known_roots_(history.list_roots()) {
  std::ranges::transform(files, std::back_inserter(paths_), resolved);
  std::ranges::sort(paths_);
  paths_.erase(std::ranges::unique(paths_).begin(), paths_.end());
  EarlierOutputs earlier;
  left_out_ =
      long(std::erase_if(paths_, [&](const std::string& path) { return earlier.include(path); }));
  for (const std::string& path : paths_) {
    const fs::path folder = fs::path(path).parent_path();
    shared_folder_ = shared_folder_.empty() ? folder : common_folder(shared_folder_, folder);
  }
  if (history.has_version_1()) recover_version_1_roots(history);
  if (!known_roots_.empty()) find_clashes();
}

// A new root is never below a known one, so the deepest is the one that the file has always had.
fs::path ListedFiles::known_root(const fs::path& path) const {
  if (known_roots_.empty()) return {};
  for (const fs::path& folder : folders_above(path))
    if (known_roots_.contains(as_recorded(folder))) return folder;
  return {};
}

void ListedFiles::recover_version_1_roots(const History& history) {
  for (const std::string& name : paths_) {
    const fs::path path = name;
    if (!known_root(path).empty()) continue;
    std::vector<fs::path> roots = folders_above(path);
    roots.insert(roots.begin(), shared_folder_);
    const auto root = std::ranges::find_if(roots, [&](const fs::path& folder) {
      return history.version_1_placed({path, path.lexically_relative(folder)});
    });
    if (root != roots.end()) known_roots_.insert(as_recorded(*root));
  }
}

// Below different roots, two files can have the same relative name. The deeper root is the older.
void ListedFiles::find_clashes() {
  std::set<fs::path> roots;
  for (std::size_t i = 0; i < size(); ++i) roots.insert((*this)[i].list_root);
  for (std::size_t i = 0; roots.size() > 1 && i < size(); ++i) {
    const InputFile file = (*this)[i];
    const std::pair depth(file.list_root.native().size(), file.list_root);
    for (const fs::path& root : roots) {
      if (std::pair(root.native().size(), root) <= depth) continue;
      const auto rival = std::ranges::equal_range(paths_, (root / file.relative).native());
      const std::size_t index = rival.begin() - paths_.begin();
      if (!rival.empty() && (*this)[index].list_root == root) clashes_[i] = index;
    }
  }
}

InputFile ListedFiles::operator[](std::size_t index) const {
  const fs::path path = paths_[index];
  fs::path root = known_root(path);
  if (root.empty()) root = shared_folder_;
  InputFile file{path, path.lexically_relative(root), root};
  if (const auto clash = clashes_.find(index); clash != clashes_.end())
    file.error = "its outputs would have the names of those of " + paths_[clash->second] +
                 "; use another output folder";
  return file;
}

bool ListedFiles::include(const fs::path& path) const {
  return std::ranges::binary_search(paths_, resolved(path).native());
}

}  // namespace felzen::jobs
