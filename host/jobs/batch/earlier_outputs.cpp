#include "host/jobs/batch/earlier_outputs.hpp"

#include <felzen/variants.hpp>

#include "host/io/read_image.hpp"

namespace felzen::jobs {
namespace {

namespace fs = std::filesystem;

bool has_output_extension(const fs::path& file) {
  const fs::path extension = file.extension();
  return extension == ".png" || extension == ".npy" || extension == ".tif" || extension == ".jpg";
}

// As in "a.jpg.png", "a.jpg.k500.png" and "a.jpg.preview.jpg".
bool is_named_after_an_image(const fs::path& file) {
  std::string stem = file.stem();
  take_suffix(stem);
  if (stem.ends_with(".preview"))
    stem.resize(stem.rfind('.'));
  else if (file.extension() == ".jpg")
    return false;
  return io::has_image_extension(stem);
}

}  // namespace

EarlierOutputs::EarlierOutputs(const fs::path& input_folder)
    : input_folder_(input_folder.empty() ? fs::path() : fs::canonical(input_folder)) {}

void EarlierOutputs::move_to(const fs::path& folder) {
  if (folder == asked_folder_) return;
  asked_folder_ = folder;
  std::error_code missing;
  fs::path above;
  std::size_t depth = 0;
  const auto leave_the_rest = [&] {
    while (levels_.size() > depth) levels_.pop_back();
  };
  for (const fs::path& part : fs::canonical(folder, missing)) {
    above /= part;
    if (depth == levels_.size() || levels_[depth].folder != above) {
      leave_the_rest();
      levels_.push_back({above, History(above)});
    }
    ++depth;
  }
  leave_the_rest();
}

bool EarlierOutputs::include(const fs::path& file) {
  if (!has_output_extension(file)) return false;
  move_to(fs::absolute(file).parent_path());
  bool below_input = false;
  for (const auto& [folder, history] : levels_) {
    if (history.has_manifest() &&
        ((below_input && is_named_after_an_image(file)) ||
         history.names((levels_.back().folder / file.filename()).lexically_relative(folder))))
      return true;
    below_input |= folder == input_folder_;
  }
  return false;
}

}  // namespace felzen::jobs
