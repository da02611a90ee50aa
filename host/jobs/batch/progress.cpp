#include "host/jobs/batch/progress.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace felzen::jobs {

void Progress::segmented(const FileRecord& record) {
  ++segmented_;
  const std::string& warning = record.results.back().warning;
  if (!warning.empty())
    status_.say(fmt::format("felzen: warning: {}: {}", record.input.path.string(), warning));
}

void Progress::failed(const FileRecord& record) {
  ++failed_;
  const bool stale = !record.output_states.empty() && !record.output_states.front().empty();
  status_.say("felzen: " + record.error +
              (stale ? " (what is in its output's place is not its result)" : ""));
}

void Progress::show() {
  const long total = census_.files;
  const long finished = segmented_ + skipped_ + failed_;
  const double rate = double(segmented_ + failed_) / (watch_.ms() / 1000);
  const long left = rate > 0 ? long(double(std::max(total - finished, 0L)) / rate) : 0;
  status_.update(fmt::format("{}/{} files, {:.1f}/s, {}:{:02}:{:02} left", finished, total, rate,
                             left / 3600, left / 60 % 60, left % 60),
                 double(finished) / double(std::max(total, 1L)));
}

BatchReport Progress::finish(bool interrupted, const Json& workers) {
  const double seconds = watch_.ms() / 1000;
  if (census_.earlier_outputs > 0)
    status_.say(fmt::format("label files of earlier runs, left out: {}", census_.earlier_outputs));
  status_.say(fmt::format("{} segmented, {} already done, {} failed{} in {:.1f} s",
                          segmented_.load(), skipped_.load(), failed_.load(),
                          interrupted ? ", interrupted" : "", seconds));
  const Json json = {{"files", census_.files},
                     {"segmented", segmented_.load()},
                     {"skipped", skipped_.load()},
                     {"failed", failed_.load()},
                     {"seconds", rounded_ms(seconds)},
                     {"images_per_second", rounded_ms(double(segmented_) / seconds)},
                     {"workers", workers},
                     {"ms", latencies_.to_json()}};
  return {failed_, interrupted, to_line(json)};
}

}  // namespace felzen::jobs
