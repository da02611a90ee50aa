#include "host/jobs/batch/revision.hpp"

namespace felzen::jobs {
namespace {

bool changed_in_revision_2(const Settings& settings, const ImageView& image) {
  // The automatic range leaves out stray pixels.
  if (image.range.kind == ValueRange::Kind::automatic) return true;
  // A declared depth sets the range, and an ambiguous one is refused.
  if (image.type == SampleType::u16 && !settings.range) return true;
  // SLIC, on which other methods build, seeds within a mask.
  return (image.mask.data || image.alpha) && !std::holds_alternative<Fh>(settings.options.method);
}

}  // namespace

bool may_differ_since(int revision, const Settings& settings, const ImageView& image) {
  return revision < 2 && changed_in_revision_2(settings, image);
}

}  // namespace felzen::jobs
