#pragma once

#include <atomic>
#include <memory>

#include "host/media/media.hpp"

namespace felzen::jobs {

const media::VideoModule& video_module();

/// Opens images as `open_images` does, or anything that FFmpeg reads.
std::unique_ptr<media::Source> open_source(media::SourceRequest request,
                                           const std::atomic<bool>& stop);

/// The frames from `start` to before `end`, in seconds from the first. They keep their numbers.
std::unique_ptr<media::Source> excerpt(std::unique_ptr<media::Source> source, double start,
                                       double end);

/// Reads `source` as fast as it delivers, and hands out only its newest frame. Ending sets `stop`.
std::unique_ptr<media::Source> keep_newest(std::unique_ptr<media::Source> source,
                                           std::atomic<bool>& stop, std::atomic<long>& drops);

}  // namespace felzen::jobs
