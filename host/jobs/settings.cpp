#include "host/jobs/settings.hpp"

#include <fmt/format.h>

namespace felzen::jobs {

namespace fs = std::filesystem;

io::Image Settings::read(const fs::path& path) const {
  io::Image image = io::read_image(path, reading);
  if (range) image.view.range = *range;
  return image;
}

fs::path Settings::name_for_scale(const fs::path& path, std::size_t scale) const {
  if (scales.size() == 1) return path;
  return fs::path(path).replace_extension(
      fmt::format(".k{}{}", scales[scale], path.extension().string()));
}

bool same_file(const fs::path& a, const fs::path& b) {
  std::error_code error;
  if (fs::equivalent(a, b, error)) return true;
  const fs::path resolved = fs::weakly_canonical(fs::absolute(a), error);
  return !error && resolved == fs::weakly_canonical(fs::absolute(b), error);
}

}  // namespace felzen::jobs
