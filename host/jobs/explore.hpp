#pragma once

#include "host/io/image.hpp"
#include "host/jobs/outputs/outputs.hpp"

namespace felzen::jobs {

/// Shows an image's segments in a window, with sliders for k and sigma, until that is closed.
/// Returns the options as the user left them.
Options explore(const io::Image& file, Options options, const Outputs& outputs,
                const Placement& placement);

}  // namespace felzen::jobs
