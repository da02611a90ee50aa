#pragma once

#include <atomic>
#include <filesystem>
#include <memory>
#include <optional>

#include "host/media/media.hpp"

namespace felzen::jobs {

const media::VideoModule& video_module();

/// The folder, if `name` is one or is a pattern such as "frames/%04d.png".
std::optional<std::filesystem::path> sequence_folder(const std::string& name);

/// Opens numbered images or a folder of them, or anything that FFmpeg reads.
std::unique_ptr<media::Source> open_source(const media::SourceRequest& request);

/// Reads `source` as fast as it delivers, and hands out only its newest frame. Ending sets `stop`.
std::unique_ptr<media::Source> keep_newest(std::unique_ptr<media::Source> source,
                                           std::atomic<bool>& stop, std::atomic<long>& drops);

}  // namespace felzen::jobs
