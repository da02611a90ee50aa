#include "python/binding/files.hpp"

#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/variant.h>
#include <nanobind/stl/vector.h>

#include "host/io/write_labels.hpp"
#include "host/jobs/batch/revision.hpp"
#include "host/jobs/batch/runner.hpp"
#include "python/binding/arrays.hpp"
#include "python/binding/messages.hpp"
#include "python/binding/numpy.hpp"

namespace felzen::python {
namespace {

namespace fs = std::filesystem;

// These are tuples, which can be pickled.
using Geo = std::tuple<decltype(io::GeoTags::numbers), std::vector<std::uint16_t>,
                       std::vector<std::uint8_t>>;
using File = std::tuple<fs::path, fs::path, fs::path, std::string>;

// A message may hold a file name, which need not be UTF-8.
nb::object to_python(const std::string& message) {
  return nb::steal(PyUnicode_DecodeFSDefault(with_keywords(message).c_str()));
}

void translate(const std::exception_ptr& thrown, void* /*payload*/) {
  try {
    std::rethrow_exception(thrown);
  } catch (const io::FileError& caught) {
    const char* type =
        dynamic_cast<const io::NoMemoryForFile*>(&caught) ? "OutOfMemory" : "FileError";
    PyErr_SetObject(nb::module_::import_("felzen._errors").attr(type).ptr(),
                    to_python(caught.what()).ptr());
  }
}

// The array keeps the image's memory alive.
nb::object to_array(const io::Image& image, const ImageView& view) {
  const nb::capsule owner(new io::Image(image),
                          [](void* held) noexcept { delete static_cast<io::Image*>(held); });
  const Strides strides = view.actual_strides();
  const std::ptrdiff_t item = sample_bytes(view.type);
  return nb::cast(nb::ndarray<nb::numpy>(
      const_cast<void*>(view.data),
      {std::size_t(view.height), std::size_t(view.width), std::size_t(view.channels)}, owner,
      {strides.row / item, strides.pixel / item, strides.channel / item},
      visit_sample_type(view.type, [](auto zero) { return nb::dtype<decltype(zero)>(); })));
}

nb::tuple read_image(const fs::path& path, std::optional<int> page, std::optional<int> channel_axis,
                     int level, const std::vector<int>& bands) {
  const io::Image image = [&] {
    const nb::gil_scoped_release released;
    return io::read_image(
        path, {.page = page, .channel_axis = channel_axis, .level = level, .bands = bands});
  }();
  const ImageView& view = image.view;
  std::optional<std::pair<double, double>> range;
  if (view.range.kind == ValueRange::Kind::given) range = {view.range.low, view.range.high};
  std::optional<Geo> geo;
  if (const auto& tags = image.georeferencing)
    geo = Geo{tags->numbers, tags->keys, {tags->text.begin(), tags->text.end()}};
  return nb::make_tuple(
      to_array(image, view), view.alpha, view.order == ChannelOrder::bgr,
      image.mask ? to_array(image, {image.mask.get(), view.width, view.height, 1}) : nb::none(),
      range, geo);
}

io::GeoTags tags_of(const std::optional<Geo>& geo) {
  const auto [numbers, keys, text] = geo.value_or(Geo{});
  return {numbers, keys, {text.begin(), text.end()}};
}

void write_labels(const fs::path& path, const PackedInts& labels, const std::optional<Geo>& geo) {
  const io::GeoTags tags = tags_of(geo);
  io::write_labels(path, view_of(labels), &tags);
}

void write_polygons(const fs::path& path, const PackedInts& labels, const Images& image,
                    const std::optional<Geo>& geo, double simplify) {
  const ConstLabelView given = view_of(labels);
  const LabelView view{const_cast<std::int32_t*>(given.data), given.width, given.height};
  const Variant plain;
  io::StagedFiles staged;
  jobs::OutputWriter({Device::cpu()})
      .stage({.polygons = path, .simplify = simplify},
             {"",
              {image.single(), std::make_shared<io::GeoTags>(tags_of(geo))},
              {&plain, 1},
              {&view, 1},
              {},
              {}},
             staged);
  for (io::AtomicFile& file : staged) file.commit();
}

void init_settings(jobs::Settings* place, const Options& options, const Range& range,
                   std::optional<int> page, std::optional<int> channel_axis) {
  new (place) jobs::Settings{{{options}},
                             {.page = page, .channel_axis = channel_axis},
                             range ? std::optional(value_range(*range)) : std::nullopt};
}

/// A job of `felzen.ray`. The driver lists its files, and each actor runs some of them.
class Batch final : jobs::Listener {
 public:
  Batch(const jobs::Settings& settings, const fs::path& folder, std::vector<fs::path> listed,
        const fs::path& output, const std::string& suffix, bool resume, bool overwrite)
      : job_{.input = listed.empty() ? folder : fs::path(),
             .listed = std::move(listed),
             .output = output,
             .settings = settings,
             .suffixes = {.labels = suffix},
             .resume = resume,
             .overwrite = overwrite} {}

  std::vector<File> files() {
    std::vector<File> files;
    files.reserve(inputs_.count().files);
    while (const std::optional<jobs::InputFile> file = inputs_.next())
      files.emplace_back(file->path, file->relative, file->list_root, file->error);
    return files;
  }

  std::string parameters() const { return jobs::to_line(recipe_.parameters()); }
  /// A hash of the settings, and of the file's size and times.
  std::uint64_t stamp(const fs::path& path) const {
    return recipe_.stamp(jobs::FileRecord({path}), jobs::kLabelRevision);
  }

  void start(const std::string& manifest, const std::string& device, int threads) {
    runner_.emplace(job_, inputs_, manifest, Placement{Device::parse(device), threads},
                    static_cast<Listener&>(*this), stop_);
  }

  nb::list run(const std::vector<File>& files) {
    outcomes_.clear();
    auto unread = files.begin();
    const auto next = [&]() -> std::optional<jobs::InputFile> {
      if (unread == files.end()) return {};
      const auto& [path, relative, list_root, error] = *unread++;
      return jobs::InputFile{path, relative, list_root == "." ? "" : list_root, error};
    };
    {
      const nb::gil_scoped_release released;
      if (!runner_) throw Error("the batch has not been started");
      runner_->run(next, std::ssize(files));
    }
    nb::list outcomes;
    for (const auto& [kind, name, message] : outcomes_)
      outcomes.append(nb::make_tuple(kind, name, to_python(message)));
    return outcomes;
  }

 private:
  void segmented(const jobs::FileRecord& record) override {
    note("written", record.input.relative, record.results.back().warning);
  }
  void skipped() override { note("skipped", {}, {}); }
  void failed(const jobs::FileRecord& record) override {
    note("failed", record.input.relative, record.error);
  }
  void note(const char* kind, const fs::path& name, const std::string& message) {
    const std::scoped_lock lock(mutex_);
    outcomes_.emplace_back(kind, name, message);
  }

  const jobs::BatchJob job_;
  const jobs::Recipe recipe_{job_};
  jobs::Inputs inputs_{job_};
  const std::atomic<bool> stop_ = false;
  std::mutex mutex_;
  std::vector<std::tuple<const char*, fs::path, std::string>> outcomes_;
  std::optional<jobs::Runner> runner_;
};

}  // namespace

void bind_files(nb::module_& module) {
  const auto optional = nb::arg().none();
  nb::register_exception_translator(translate);
  module.def("read_image", read_image, nb::arg(), optional, optional, nb::arg(), nb::arg());
  module.def("write_labels", write_labels, nb::arg(), nb::arg(), optional, WithoutGil());
  module.def("write_polygons", write_polygons, nb::arg(), nb::arg(), nb::arg(), optional, nb::arg(),
             WithoutGil());
  nb::class_<jobs::Settings>(module, "Settings")
      .def("__init__", init_settings, nb::arg(), optional, optional, optional);
  nb::class_<Batch>(module, "Batch")
      .def(nb::init<const jobs::Settings&, const fs::path&, std::vector<fs::path>, const fs::path&,
                    const std::string&, bool, bool>())
      .def("files", &Batch::files, WithoutGil())
      .def("parameters", &Batch::parameters)
      .def("stamp", &Batch::stamp)
      .def("start", &Batch::start)
      .def("run", &Batch::run);
}

}  // namespace felzen::python
