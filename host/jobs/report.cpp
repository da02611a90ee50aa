#include <fmt/format.h>
#include <fmt/ranges.h>

#include "host/jobs/json.hpp"
#include "host/jobs/segment_file.hpp"

namespace felzen::jobs {

SegmentReport describe_run(const SegmentJob& job, const std::vector<int>& lengths,
                           const std::vector<int>& counts, const std::string& warning,
                           Device device, const Times& ms) {
  SegmentReport report;
  if (!warning.empty()) report.warning = job.input.string() + ": " + warning;
  report.summary = fmt::format("{} segments in {:.1f} ms on {}{}", fmt::join(counts, ", "),
                               ms.segment, device.name(), job.verify ? ", verified" : "");
  if (const Options& chosen = job.settings.first(); job.show)
    report.summary += fmt::format(", with --k {} --sigma {:.4g}", chosen.k, chosen.sigma);
  Json json = {{"input", job.input.string()}, {"width", lengths[0]}, {"height", lengths[1]}};
  if (lengths.size() > 2) json["depth"] = lengths[2];
  json["segments"] = counts.size() == 1 ? Json(counts[0]) : Json(counts);
  json["device"] = device.name();
  json["ms"] = {{"decode", rounded_ms(ms.decode)},
                {"segment", rounded_ms(ms.segment)},
                {"encode", rounded_ms(ms.encode)}};
  if (const Options& chosen = job.settings.first(); job.show)
    json.update({{"k", chosen.k}, {"sigma", chosen.sigma}});
  if (job.verify) json["verified"] = true;
  if (!warning.empty()) json["warning"] = report.warning;
  report.json = to_line(json);
  return report;
}

}  // namespace felzen::jobs
