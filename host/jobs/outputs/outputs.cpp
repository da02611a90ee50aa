#include "host/jobs/outputs/outputs.hpp"

#include <algorithm>
#include <set>

#include "host/base/text.hpp"
#include "host/io/bytes.hpp"
#include "host/io/contact_sheet.hpp"
#include "host/io/file_error.hpp"
#include "host/io/write_labels.hpp"
#include "host/io/write_layer.hpp"
#include "host/io/write_picture.hpp"
#include "host/jobs/outputs/tables.hpp"
#include "host/jobs/settings.hpp"

namespace felzen::jobs {
namespace {

namespace fs = std::filesystem;

fs::path with_suffix(fs::path name, const NamedValues& chosen) {
  if (name.empty() || chosen.empty()) return name;
  std::string extension = name.extension();
  if (extension == ".gz") extension.insert(0, name.replace_extension().extension());
  return name.replace_extension(suffix_of(chosen) + extension);
}

void require_extension(const fs::path& path, std::string_view extension, const std::string& what) {
  if (!path.empty() && io::lower_case_extension(path) != extension)
    throw io::FileError(path, "the name of " + what + " must end in " + std::string(extension));
}

}  // namespace

Outputs Outputs::for_variant(std::span<const Variant> variants, std::size_t variant) const {
  Outputs named = *this;
  for (fs::path* name : named.names()) *name = with_suffix(*name, variants[variant].chosen);
  const auto once = [&](const fs::path& name) { return variant == 0 ? name : fs::path(); };
  named.boxes = once(boxes);
  named.box_masks = once(box_masks);
  if (contact_sheet) named.preview = variant + 1 == variants.size() ? preview : fs::path();
  if (tree.empty()) return named;

  // A tree is named after the values that shape it, and not after those that cut it.
  const auto shaping = [](const Variant& one) {
    NamedValues values = one.chosen;
    std::erase_if(values, [](const auto& value) { return value.first.starts_with("merge_"); });
    return values;
  };
  const NamedValues own = shaping(variants[variant]);
  const bool is_first = !std::ranges::contains(variants.first(variant), own, shaping);
  named.tree = is_first ? with_suffix(tree, own) : fs::path();
  return named;
}

std::vector<fs::path> Outputs::files(std::span<const Variant> variants) const {
  std::vector<fs::path> files;
  for (std::size_t variant = 0; variant < variants.size(); ++variant) {
    const Outputs named = for_variant(variants, variant);
    for (const fs::path* name : named.names())
      if (!name->empty())
        files.append_range(name == &named.polygons ? io::layer_files(*name) : std::vector{*name});
  }
  return files;
}

void Outputs::check(std::span<const Variant> variants) const {
  if (!labels.empty()) io::label_format(labels);
  if (!preview.empty()) io::check_picture_format(preview);
  if (!polygons.empty()) io::layer_files(polygons);
  for (const fs::path* table : {&stats, &adjacency, &boxes})
    if (!table->empty()) check_table_format(*table);
  require_extension(coco, ".json", "a COCO file");
  require_extension(box_masks, ".json", "a COCO file");
  require_extension(tree, ".npz", "a tree");
  if (contact_sheet && variants.size() > io::ContactSheet::kMostPictures)
    throw InvalidInput("a contact sheet takes at most " + to_text(io::ContactSheet::kMostPictures) +
                       " results");
}

void check_replacements(std::span<const fs::path> outputs, std::span<const fs::path> inputs) {
  std::set<fs::path> resolved;
  for (const fs::path& output : outputs) {
    if (std::ranges::any_of(inputs, std::bind_front(same_file, output)))
      throw io::FileError(output, "an output must not replace an input");
    std::error_code unknown;
    const fs::path name = fs::weakly_canonical(fs::absolute(output), unknown);
    if (!resolved.insert(unknown ? output : name).second)
      throw io::FileError(output, "two outputs have this name");
  }
}

void check_destinations(std::span<const fs::path> outputs, std::span<const fs::path> inputs) {
  for (const fs::path& output : outputs)
    if (!fs::is_directory(fs::absolute(output).parent_path()))
      throw io::FileError(output, "its folder does not exist");
  check_replacements(outputs, inputs);
}

}  // namespace felzen::jobs
