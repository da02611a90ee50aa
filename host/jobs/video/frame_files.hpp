// Which image files make up a video, in which order, and under which numbers.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace felzen::jobs {

struct FrameFile {
  std::filesystem::path path;
  std::int64_t number;
};

/// The folder, if `name` is one or is a pattern such as "frames/%04d.png".
std::optional<std::filesystem::path> sequence_folder(const std::string& name);

/// The files of such a name, with rising numbers: those in their names, or else 0, 1, 2 and so on.
std::vector<FrameFile> list_frames(const std::filesystem::path& folder, const std::string& name);

}  // namespace felzen::jobs
