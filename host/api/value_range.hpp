// Decides which sample values count as 0 and 255, and says when that cannot be told.
#pragma once

#include <string>

#include <felzen/image.hpp>

#include "cuda/image/staging.hpp"
#include "cuda/image/survey.hpp"

namespace felzen {

/// The range that is known before any sample is seen. 0..1 stands in where there is none.
ValueRange presumed_range(const ImageView& image);
/// Also tells each source what the survey must find out about it.
std::vector<Source>& with_presumed_ranges(std::vector<Source>& sources,
                                          std::span<const ImageView> images);

/// The range in use. Throws `InvalidInput` for a sample that is not finite, or an ambiguous range.
ValueRange checked_range(const ImageView& image, const Findings& found);

/// Empty, unless 16-bit samples are too close together for their type's range to be the one meant.
std::string range_warning(const ImageView& image, const Findings& found, int segments);

/// Judges the depth of a clip once, by its first frame that is not blank. Later dark frames then
/// cast no doubt on it.
class ClipRange {
 public:
  explicit ClipRange(Executor& executor) : executor_(executor), survey_(executor) {}

  /// Takes the frames in order, inside an `Executor::Call`, and gives those after the verdict
  /// their range. Until then it waits for each 16-bit frame without a range, and throws as
  /// `checked_range` does.
  void apply(ImageView& frame);

 private:
  Executor& executor_;
  ImageStaging staging_{executor_};
  Survey survey_;
  bool settled_ = false;
};

}  // namespace felzen
