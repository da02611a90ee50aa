#include "bench/contents.hpp"

#include <cstdlib>
#include <filesystem>
#include <sstream>

#include "host/io/read_image.hpp"

namespace felzen::bench {
namespace {

using Make = decltype(Content::make);

std::vector<std::filesystem::path> photo_paths() {
  const char* const given = std::getenv("FELZEN_PHOTOS");
  if (!given) return {FELZEN_SAMPLE};
  std::vector<std::filesystem::path> paths;
  std::istringstream list(given);
  for (std::string path; std::getline(list, path, ':');) paths.emplace_back(path);
  return paths;
}

Picture read(const std::filesystem::path& path, Size size) {
  const Photo photo = Photo::of(path, io::read_image(path).view).fitted(size.width, size.height);
  return {{.width = size.width, .height = size.height}, photo.rgb};
}

template <class Sample>
Make painted(Sample sample) {
  return [sample](Size size) { return paint(size.width, size.height, 3, sample); };
}

int scrambled(int value) { return int(unsigned(value) * 2654435761u >> 24); }

// Panels of flat colour, with lines of glyph-like specks.
int screenshot(int x, int y, int channel) {
  const bool ink = y % 18 < 11 && x % 8 < 6 && scrambled(scrambled(x / 2) + 97 * (y / 2)) % 5 < 2;
  return ink && x % 400 < 300 ? 20 : 200 + scrambled(x / 400 + 7 * (y / 300) + channel) % 56;
}

Picture noise(Size size) {
  Random random(1);
  return paint(size.width, size.height, 3, [&](int, int, int) { return random.between(0, 255); });
}

Picture masked(Size size) {
  Picture picture = photograph(size);
  picture.mask =
      paint(size.width, size.height, 1, [](int x, int y, int) { return (x + y) % 300 > 30; }).bytes;
  return picture;
}

template <class T>
Make converted(double factor) {
  return [factor](Size size) {
    return convert<T>(photograph(size), [=](double v) { return v * factor; });
  };
}

Picture ramp(Size size) {
  return painted([size](int x, int y, int) { return (x + y) * 255 / (size.width + size.height); })(
      size);
}

}  // namespace

Picture photograph(Size size) {
  static Picture last;
  if (last.shape.width != size.width || last.shape.height != size.height)
    last = read(photo_paths().at(0), size);
  return last;
}

std::vector<Content> kinds_of_content() {
  return {{"photo", photograph},
          {"noise", noise},
          {"flat", painted([](int, int, int) { return 90; })},
          {"ramp", ramp},
          {"dots", painted([](int x, int y, int) { return x % 8 < 2 && y % 8 < 2 ? 255 : 0; })},
          {"screenshot", painted(&screenshot)}};
}

std::vector<Content> other_photographs() {
  std::vector<Content> contents = {{"uint16", converted<std::uint16_t>(257)},
                                   {"float32", converted<float>(1.0 / 255)},
                                   {"float64", converted<double>(1.0 / 255)},
                                   {"masked", masked}};
  const std::vector<std::filesystem::path> paths = photo_paths();
  for (std::size_t i = 1; i < paths.size(); ++i)
    contents.push_back({paths[i].stem(), std::bind_front(read, paths[i])});
  return contents;
}

}  // namespace felzen::bench
