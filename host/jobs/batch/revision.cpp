#include "host/jobs/batch/revision.hpp"

namespace felzen::jobs {
namespace {

bool changed_in_revision_2(const Settings& settings, const ImageView& image) {
  // The automatic range leaves out stray pixels.
  if (image.range.kind == ValueRange::Kind::automatic) return true;
  // A declared depth sets the range, and an ambiguous one is refused.
  if (image.type == SampleType::u16 && !settings.range) return true;
  // SLIC, on which other methods build, seeds within a mask.
  return (image.mask.data || image.alpha) && !std::holds_alternative<Fh>(settings.first().method);
}

bool changed_in_revision_3(const BatchJob& job, const io::Image& image) {
  // GDAL says what bands mean, nodata in one band masks, and pages of channels are one image.
  if (image.georeferencing || image.view.mask.data || image.view.channels > 3 ||
      job.settings.reading.page)
    return true;
  // The tables have more columns, and greedy merging, which `merge_to` implies, has another cost.
  if (!job.suffixes.stats.empty() || !job.suffixes.adjacency.empty()) return true;
  const Options& options = job.settings.first();
  return std::holds_alternative<GreedyMerging>(options.merge) ||
         (options.merge_to && std::holds_alternative<ImpliedMerging>(options.merge));
}

// SLIC moves its centres by a share of the rows.
bool changed_in_revision_4(const Options& options) {
  return std::holds_alternative<Slic>(options.method) ||
         std::holds_alternative<Ncut>(options.method) ||
         std::holds_alternative<Ants>(options.method);
}

}  // namespace

bool may_differ_since(int revision, const BatchJob& job, const io::Image& image) {
  return (revision < 2 && changed_in_revision_2(job.settings, image.view)) ||
         (revision < 3 && changed_in_revision_3(job, image)) ||
         (revision < 4 && changed_in_revision_4(job.settings.first()));
}

}  // namespace felzen::jobs
