#include "host/jobs/outputs.hpp"

#include <fmt/format.h>

#include <algorithm>

#include <felzen/memory.hpp>

#include "host/io/file_error.hpp"
#include "host/io/write_labels.hpp"
#include "host/io/write_picture.hpp"
#include "host/jobs/tables.hpp"

namespace felzen::jobs {

namespace fs = std::filesystem;

std::vector<fs::path> Outputs::files() const {
  std::vector<fs::path> names;
  for (const fs::path* name : {&labels, &preview, &stats, &adjacency})
    if (!name->empty()) names.push_back(*name);
  return names;
}

Outputs Outputs::for_scale(const Settings& settings, std::size_t scale) const {
  Outputs named = *this;
  for (fs::path* name : {&named.labels, &named.preview, &named.stats, &named.adjacency})
    if (settings.scales.size() > 1 && !name->empty())
      name->replace_extension(
          fmt::format(".k{}{}", settings.scales[scale], name->extension().string()));
  return named;
}

void Outputs::check_formats() const {
  if (!labels.empty()) io::label_format(labels);
  if (!preview.empty()) io::check_picture_format(preview);
  if (!stats.empty()) check_table_format(stats);
  if (!adjacency.empty()) check_table_format(adjacency);
}

void check_replacements(std::span<const fs::path> outputs, std::span<const fs::path> inputs) {
  for (auto output = outputs.begin(); output != outputs.end(); ++output) {
    const auto is_output = [&](const fs::path& other) { return same_file(*output, other); };
    if (std::ranges::any_of(inputs, is_output))
      throw io::FileError(*output, "an output must not replace an input");
    if (std::any_of(outputs.begin(), output, is_output))
      throw io::FileError(*output, "two outputs have this name");
  }
}

void OutputWriter::stage(const Outputs& outputs, const io::Image& image,
                         const ConstLabelView& labels, StagedFiles& staged) {
  const auto add = [&](const fs::path& name, const auto& fill) {
    if (name.empty()) return;
    fill(staged.emplace_back(name));
    staged.back().finish();
  };
  add(outputs.labels,
      [&](auto& file) { io::write_labels(file, labels, image.georeferencing.get()); });
  add(outputs.stats,
      [&](auto& file) { write_table(file, analyzer_.statistics(image.view, labels)); });
  add(outputs.adjacency, [&](auto& file) { write_table(file, analyzer_.adjacency(labels)); });
}

void OutputWriter::write(const Outputs& outputs, const io::Image& image,
                         const ConstLabelView& labels) {
  StagedFiles staged;
  stage(outputs, image, labels, staged);
  for (io::AtomicFile& file : staged) file.commit();
  if (outputs.preview.empty()) return;
  const Buffer<std::uint8_t> picture(3 * labels.pixels());
  ImageView shown = image.view;
  if (outputs.stretch && shown.type != SampleType::u8) shown.range = kPreviewRange;
  renderer_.render(shown, labels, outputs.style, {picture.data()});
  io::write_picture(outputs.preview, picture.data(), labels.width, labels.height);
}

}  // namespace felzen::jobs
