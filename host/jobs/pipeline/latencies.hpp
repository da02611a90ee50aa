#pragma once

#include <array>
#include <cstdint>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include "host/jobs/json.hpp"

namespace felzen::jobs {

/// Times per stage, in histograms, so that memory stays flat however long a run is. Quantiles are
/// good to 2%. Any thread may use it.
class Latencies {
 public:
  void add(std::string_view stage, double ms);
  double quantile(std::string_view stage, double fraction) const;
  /// {"stage": {"median": ms, "p99": ms, "mean": ms}, ...}
  Json to_json() const;

 private:
  struct Stage {
    std::string name;
    std::array<std::uint64_t, 1024> bins{};
    std::uint64_t count = 0;
    double total_ms = 0;

    double quantile(double fraction) const;
  };

  mutable std::mutex mutex_;
  std::vector<Stage> stages_;
};

}  // namespace felzen::jobs
