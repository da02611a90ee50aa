#pragma once

#include <memory>

#include "host/media/media.hpp"

namespace felzen::jobs {

/// Opens numbered images, a folder of them, or the pages of a TIFF. Null for any other input.
std::unique_ptr<media::Source> open_images(const media::SourceRequest& request);

}  // namespace felzen::jobs
