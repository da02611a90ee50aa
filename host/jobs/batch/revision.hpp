// Keeps a resumed run from mixing labels from before and after a change to felzen.
#pragma once

#include "host/jobs/batch/batch.hpp"

namespace felzen::jobs {

/// Raise this whenever the same file and options may give other labels, or an error where they gave
/// labels, and say in `may_differ_since` which ones.
inline constexpr int kLabelRevision = 4;

/// For an image that was read without error. It may err towards true, which only costs time.
bool may_differ_since(int revision, const BatchJob& job, const io::Image& image);

}  // namespace felzen::jobs
