#include "bench/comparison.hpp"

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <deque>

#include <felzen/render.hpp>

#include "cuda/executor/executor.hpp"
#include "cuda/executor/stopwatch.hpp"
#include "cuda/portable/blur.hpp"
#include "host/methods/merging/settings.hpp"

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
    if (options.method == "fh" && !merging::wanted(options))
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

template <class... Arguments>
std::string printed(const char* format, Arguments... arguments) {
  char text[256];
  std::snprintf(text, sizeof text, format, arguments...);
  return text;
}

}  // namespace

// A single segment has no outline, so drawing it gives any image as 8-bit RGB.
Photo Photo::of(const std::string& name, const ImageView& host_image) {
  Photo photo{name, host_image.width, host_image.height, std::vector<u8>(3 * host_image.pixels())};
  Labels labels(host_image.pixels());
  Renderer({Device::cpu()})
      .render(host_image, {labels.data(), photo.width, photo.height}, Style::boundaries,
              {photo.rgb.data()});
  return photo;
}

Photo Photo::fitted(int new_width, int new_height) const {
  const int factor = std::max(1, std::min(width / new_width, height / new_height));
  const Blur mirror{nullptr, 0, Border::mirror_with};
  Photo result{name, new_width, new_height, {}};
  for (int y = 0; y < new_height; ++y) {
    for (int i = 0; i < 3 * new_width; ++i) {
      const std::size_t top = std::size_t(mirror.inside(y, height / factor)) * factor;
      const std::size_t left = std::size_t(mirror.inside(i / 3, width / factor)) * factor;
      int sum = factor * factor / 2;
      for (int j = 0; j < factor * factor; ++j)
        sum += rgb[3 * ((top + j / factor) * width + left + j % factor) + i % 3];
      result.rgb.push_back(u8(sum / (factor * factor)));
    }
  }
  return result;
}

std::vector<Row> compare(const Photo& photo, const Plan& plan) {
  const Device device = Executor(plan.placement).device();
  const int threads = plan.placement.cpu_threads();
  Comparison comparison(photo, plan);
  comparison.add("cpu, 1 thread", plan.options, {Device::cpu(), 1}, Space::host);
  if (threads > 1)
    comparison.add(printed("cpu, %d threads", threads), plan.options, {Device::cpu(), threads},
                   Space::host);
  if (device.kind == Device::Kind::cuda) {
    comparison.add(device.name() + ", resident", plan.options, {device}, Space::device);
    comparison.add(device.name() + ", with transfers", plan.options, {device}, Space::pinned);
    comparison.add(device.name() + ", 2 in flight", plan.options, {device}, Space::device, 2);
    comparison.add(device.name() + ", 4 sharing it", plan.options, {device, 0, 4}, Space::device,
                   4);
  }
  if (plan.peer && plan.options.method == "fh") {
    Options like_opencv = plan.options;
    like_opencv.connectivity = 4;
    like_opencv.start_label = 0;
    like_opencv.convention = Convention::opencv;
    comparison.reference.clear();
    comparison.add("cpu, 1 thread, as OpenCV", like_opencv, {Device::cpu(), 1}, Space::host);
    comparison.add_peer();
  }
  return comparison.rows;
}

std::string table_header() {
  return printed("%-10s %-25s %9s %9s %8s %8s %5s %-9s %s\n", "size", "engine", "median ms",
                 "p99 ms", "frames/s", "segments", "B/px", "labels", "stages, ms");
}

std::string table_line(const Row& row) {
  const char* verdict = "reference";
  if (row.labels_match) verdict = *row.labels_match ? "match" : "differ";
  std::string line =
      printed("%-10s %-25s %9.3f %9.3f %8.1f %8d %5s %-9s",
              printed("%dx%d", row.size.width, row.size.height).c_str(), row.engine.c_str(),
              row.median_ms, row.p99_ms, 1000 / row.median_ms, row.segments,
              row.bytes_per_pixel ? printed("%.0f", *row.bytes_per_pixel).c_str() : "", verdict);
  for (const StageTime& stage : row.stages)
    if (stage.ms >= 0.005) line += printed(" %s %.2f,", stage.name, stage.ms);
  return line.substr(0, line.find_last_not_of(", ") + 1) + '\n';
}

bool all_exact(std::span<const Row> rows) {
  return std::ranges::all_of(
      rows, [](const Row& row) { return row.is_peer || row.labels_match.value_or(true); });
}

}  // namespace felzen::bench
