#pragma once

#include "host/jobs/segment_file.hpp"

namespace felzen::jobs {

/// Segments a file by strips if it may not fit in memory. Empty if it should be read whole: it
/// fits, or no limit was given and the job cannot go by strips.
std::optional<SegmentReport> segment_if_large(const SegmentJob& job);

}  // namespace felzen::jobs
