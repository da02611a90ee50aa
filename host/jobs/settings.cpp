#include "host/jobs/settings.hpp"

#include <algorithm>

#include "host/io/file_error.hpp"

namespace felzen::jobs {

namespace fs = std::filesystem;

bool Settings::is_plain_fh() const {
  return !reading.markers &&
         std::ranges::all_of(variants, &Options::is_plain_fh, &Variant::options);
}

io::Image Settings::ranged(io::Image image, const fs::path& path, bool by_band) const {
  if (range) image.view.range = *range;
  if (by_band && !band_ranges.empty())
    image.levels = io::naming_file(
        path, [&] { return std::make_shared<BandLevels>(image.view, band_ranges, 1); });
  return image;
}

bool same_file(const fs::path& a, const fs::path& b) {
  std::error_code error;
  if (fs::equivalent(a, b, error)) return true;
  const fs::path resolved = fs::weakly_canonical(fs::absolute(a), error);
  return !error && resolved == fs::weakly_canonical(fs::absolute(b), error);
}

fs::path common_folder(const fs::path& a, const fs::path& b) {
  fs::path common;
  for (auto i = a.begin(), j = b.begin(); i != a.end() && j != b.end() && *i == *j; ++i, ++j)
    common /= *i;
  return common;
}

}  // namespace felzen::jobs
