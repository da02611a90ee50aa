#include "host/jobs/video/frame_files.hpp"

#include <algorithm>
#include <charconv>
#include <cstring>
#include <utility>

#include "host/io/file_error.hpp"
#include "host/io/read_image.hpp"
#include "host/media/input_name.hpp"

namespace felzen::jobs {
namespace {

namespace fs = std::filesystem;
constexpr const char* kDigits = "0123456789";

/// A file name with "%d" or "%04d" in it.
struct Pattern {
  std::string before;
  std::string after;

  static std::optional<Pattern> of(const fs::path& path) {
    const std::string name = path.filename();
    const std::size_t percent = name.rfind('%');
    if (percent == std::string::npos) return {};
    const std::size_t letter = name.find_first_not_of(kDigits, percent + 1);
    if (letter == std::string::npos || name[letter] != 'd') return {};
    return Pattern{name.substr(0, percent), name.substr(letter + 1)};
  }

  bool matches(const std::string& name) const {
    return name.size() > before.size() + after.size() && name.starts_with(before) &&
           name.ends_with(after) &&
           name.find_first_not_of(kDigits, before.size()) >= name.size() - after.size();
  }

  std::string digits_of(const std::string& name) const {
    return name.substr(before.size(), name.size() - before.size() - after.size());
  }
};

// Numbers compare by value, padded or not: 9 comes before 10.
std::string natural_key(const std::string& name) {
  constexpr std::size_t kWidest = 24;
  std::string key;
  for (std::size_t at = 0; at < name.size();) {
    const std::size_t digits = std::strspn(name.c_str() + at, kDigits);
    if (digits) key.append(kWidest - std::min(digits, kWidest), '0');
    key.append(name, at, std::max<std::size_t>(digits, 1));
    at += std::max<std::size_t>(digits, 1);
  }
  return key;
}

// From the last to the first. One that is too long to be a frame's number is -1.
std::vector<std::int64_t> numbers_in(const std::string& text) {
  std::vector<std::int64_t> numbers;
  for (std::size_t at = 0; (at = text.find_first_of(kDigits, at)) != std::string::npos;) {
    std::int64_t number = -1;
    at = std::from_chars(text.data() + at, text.data() + text.size(), number).ptr - text.data();
    numbers.insert(numbers.begin(), number);
  }
  return numbers;
}

// Takes the last number in the names that rises from file to file, as the first does in
// "0005_cam1.png". False if none does.
bool number_by_name(std::vector<FrameFile>& files, const std::optional<Pattern>& pattern) {
  std::vector<std::vector<std::int64_t>> numbers;
  for (const FrameFile& file : files) {
    const std::string name = file.path.filename();
    numbers.push_back(numbers_in(pattern ? pattern->digits_of(name) : file.path.stem().string()));
  }
  for (std::size_t place = 0; place < numbers.front().size(); ++place) {
    std::int64_t last = -1;
    const auto rises = [&](const std::vector<std::int64_t>& of_file) {
      return place < of_file.size() && of_file[place] > std::exchange(last, of_file[place]);
    };
    if (!std::ranges::all_of(numbers, rises)) continue;
    for (std::size_t i = 0; i < files.size(); ++i) files[i].number = numbers[i][place];
    return true;
  }
  return false;
}

}  // namespace

std::optional<fs::path> sequence_folder(const std::string& name) {
  std::error_code ignored;
  if (fs::is_directory(name, ignored)) return name;
  if (fs::exists(name, ignored) || media::is_url(name) || !Pattern::of(name)) return {};
  return fs::absolute(name).parent_path();
}

// The folder is listed, so that the numbers may start anywhere and a gap ends nothing.
std::vector<FrameFile> list_frames(const fs::path& folder, const std::string& name) {
  const std::optional<Pattern> pattern = fs::is_directory(name) ? std::nullopt : Pattern::of(name);
  std::vector<std::pair<std::string, std::string>> by_key;
  std::error_code error;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, error)) {
    const std::string file = entry.path().filename();
    if (pattern ? pattern->matches(file) : file[0] != '.' && io::has_image_extension(file))
      by_key.emplace_back(natural_key(file), file);
  }
  if (by_key.empty()) throw io::FileError(name, error ? error.message() : "no images found");
  std::ranges::sort(by_key);
  std::vector<FrameFile> files;
  files.reserve(by_key.size());
  for (const auto& [key, file] : by_key) files.push_back({folder / file, std::ssize(files)});
  if (!number_by_name(files, pattern) && pattern)
    throw io::FileError(name, "two files have the same number, or one has more than 18 digits");
  return files;
}

}  // namespace felzen::jobs
