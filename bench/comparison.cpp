#include "bench/comparison.hpp"

#include <algorithm>
#include <cmath>
#include <deque>

#include "cuda/runtime/executor.hpp"
#include "host/base/stopwatch.hpp"

namespace felzen::bench {
namespace {

using Labels = std::vector<i32>;

template <class Run>
void measure(Row& row, double seconds, int least_runs, int frames_per_run, const Run& run) {
  std::vector<double> times;
  for (const Stopwatch total; std::ssize(times) < least_runs || total.ms() < 1000 * seconds;) {
    const Stopwatch watch;
    run();
    times.push_back(watch.ms() / frames_per_run);
  }
  std::ranges::sort(times);
  row.runs = int(times.size());
  row.median_ms = times[times.size() / 2];
  row.p99_ms = times[std::size_t(std::ceil(0.99 * double(times.size()))) - 1];
}

/// A segmenter with its stream, and a frame in the given kind of memory.
struct Station {
  Station(const Photo& photo, const Options& options, const Placement& placement, Space space)
      : executor(placement), segmenter(options, placement), pixels(space), labels(space) {
    const Executor::Call call(executor, executor.own_stream());
    executor.copy(pixels.reserve(photo.rgb.size()), photo.rgb.data(), photo.rgb.size());
    executor.wait();
    const Memory memory = space == Space::device ? Memory::device : Memory::host;
    image = {pixels.data(), photo.width, photo.height, 3, SampleType::u8, memory};
    output = {labels.reserve(image.pixels()), photo.width, photo.height, memory};
  }

  void enqueue() { segmenter.enqueue({&image, 1}, {&output, 1}, {}, executor.own_stream()); }

  Labels fetch() {
    const Executor::Call call(executor, executor.own_stream());
    return executor.fetch(output.data, output.pixels());
  }

  Executor executor;
  Segmenter segmenter;
  Buffer<u8> pixels;
  Buffer<i32> labels;
  ImageView image;
  LabelView output;
};

class Comparison {
 public:
  Comparison(const Photo& photo, const Plan& plan) : photo_(photo), plan_(plan) {}

  /// The first call after `reference` is cleared sets it.
  void add(const std::string& engine, const Options& options, const Placement& placement,
           Space space, int in_flight = 1) {
    std::deque<Station> stations;
    for (int i = 0; i < in_flight; ++i) stations.emplace_back(photo_, options, placement, space);
    const int rounds = stations.size() > 1 ? 4 : 1;
    Row row{photo_.name, {photo_.width, photo_.height}, engine};
    const auto run = [&] {
      for (int round = 0; round < rounds; ++round)
        for (Station& station : stations) station.enqueue();
      for (Station& station : stations) row.segments = station.segmenter.wait()[0].segments;
    };
    run();
    measure(row, plan_.seconds_per_row, 3, rounds * int(stations.size()), run);
    Station& first = stations.front();
    if (reference.empty())
      reference = first.fetch();
    else
      row.labels_match =
          std::ranges::all_of(stations, [&](Station& one) { return one.fetch() == reference; });
    if (options.is_plain_fh())
      row.bytes_per_pixel = double(first.segmenter.workspace_bytes()) / double(reference.size());
    if (stations.size() == 1) {
      first.segmenter.time_stages(true);
      run();
      std::ranges::copy(first.segmenter.stage_times(), std::back_inserter(row.stages));
    }
    rows.push_back(row);
  }

  void add_peer() {
    Row row{photo_.name, {photo_.width, photo_.height}, "OpenCV, 1 thread"};
    Labels labels(reference.size());
    measure(row, plan_.seconds_per_row, 1, 1,
            [&] { plan_.peer(photo_.view(), plan_.options, labels.data()); });
    row.is_peer = true;
    row.labels_match = labels == reference;
    row.segments = std::ranges::max(labels) + 1;
    rows.push_back(row);
  }

  std::vector<Row> rows;
  Labels reference;

 private:
  const Photo& photo_;
  const Plan& plan_;
};

}  // namespace

std::vector<Row> compare(const Photo& photo, const Plan& plan) {
  const Device device = Executor(plan.placement).device();
  const int threads = plan.placement.cpu_threads();
  Comparison comparison(photo, plan);
  comparison.add("cpu, 1 thread", plan.options, {Device::cpu(), 1}, Space::host);
  if (threads > 1)
    comparison.add("cpu, " + std::to_string(threads) + " threads", plan.options,
                   {Device::cpu(), threads}, Space::host);
  if (device.kind == Device::Kind::cuda) {
    comparison.add(device.name() + ", resident", plan.options, {device}, Space::device);
    comparison.add(device.name() + ", with transfers", plan.options, {device}, Space::pinned);
    comparison.add(device.name() + ", 2 in flight", plan.options, {device}, Space::device, 2);
    comparison.add(device.name() + ", 4 sharing it", plan.options, {device, 0, 4}, Space::device,
                   4);
  }
  if (plan.peer && std::holds_alternative<Fh>(plan.options.method)) {
    Options like_opencv = plan.options;
    like_opencv.connectivity = 4;
    like_opencv.start_label = 0;
    like_opencv.convention = Convention::opencv;
    comparison.reference.clear();
    comparison.add("cpu, 1 thread, as OpenCV", like_opencv, {Device::cpu(), 1}, Space::host);
    comparison.add_peer();
  }
  std::vector<Row>& rows = comparison.rows;
  const double baseline_ms = (rows.back().is_peer ? rows.back() : rows.front()).median_ms;
  for (Row& row : rows) row.speed_up = baseline_ms / row.median_ms;
  return rows;
}

bool all_exact(std::span<const Row> rows) {
  return std::ranges::all_of(
      rows, [](const Row& row) { return row.is_peer || row.labels_match.value_or(true); });
}

}  // namespace felzen::bench
