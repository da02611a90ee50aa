#include "host/jobs/pipeline/latencies.hpp"

#include <algorithm>
#include <cmath>

namespace felzen::jobs {
namespace {

constexpr double kShortestMs = 0.001;
constexpr double kBinsPerDoubling = 32;

}  // namespace

void Latencies::add(std::string_view stage, double ms) {
  const std::scoped_lock lock(mutex_);
  auto found = std::ranges::find(stages_, stage, &Stage::name);
  if (found == stages_.end()) found = stages_.insert(found, {std::string(stage)});
  const double bin = std::log2(std::max(ms, kShortestMs) / kShortestMs) * kBinsPerDoubling;
  ++found->bins[std::min(std::size_t(bin), found->bins.size() - 1)];
  ++found->count;
  found->total_ms += ms;
}

double Latencies::Stage::quantile(double fraction) const {
  std::size_t bin = 0;
  for (std::uint64_t seen = bins[0]; double(seen) < fraction * double(count);) seen += bins[++bin];
  return kShortestMs * std::exp2((double(bin) + 0.5) / kBinsPerDoubling);
}

double Latencies::quantile(std::string_view stage, double fraction) const {
  const std::scoped_lock lock(mutex_);
  const auto found = std::ranges::find(stages_, stage, &Stage::name);
  return found == stages_.end() ? 0 : found->quantile(fraction);
}

Json Latencies::to_json() const {
  const std::scoped_lock lock(mutex_);
  Json json = Json::object();
  for (const Stage& stage : stages_)
    json[stage.name] = {{"median", rounded_ms(stage.quantile(0.5))},
                        {"p99", rounded_ms(stage.quantile(0.99))},
                        {"mean", rounded_ms(stage.total_ms / double(stage.count))}};
  return json;
}

}  // namespace felzen::jobs
