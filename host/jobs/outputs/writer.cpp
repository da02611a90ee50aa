#include "host/jobs/outputs/writer.hpp"

#include <fmt/format.h>

#include "host/io/contact_sheet.hpp"
#include "host/io/file_error.hpp"
#include "host/io/formats/encoder.hpp"
#include "host/io/write_labels.hpp"
#include "host/io/write_layer.hpp"
#include "host/io/write_picture.hpp"
#include "host/jobs/outputs/coco.hpp"
#include "host/jobs/outputs/tables.hpp"

namespace felzen::jobs {
namespace {

namespace fs = std::filesystem;

void stage_if_named(const fs::path& path, io::StagedFiles& staged, const auto& encode) {
  if (!path.empty()) io::stage(path, io::naming_file(path, encode), staged);
}

void stage_polygons(const Outputs& named, const io::Image& image, const ConstLabelView& labels,
                    const RegionTable& table, io::StagedFiles& staged) {
  const Polygons polygons = trace_polygons(labels, named.simplify);
  if (polygons.labels.size() != table.regions.size())
    throw InvalidInput("a segment lies wholly where the image is masked");
  const io::Place place =
      io::naming_file(named.polygons, [&] { return io::place_of(image.georeferencing.get()); });
  io::Layer layer{polygons, place, {}, std::bind_front(append_region, std::cref(table))};
  for (const std::string& name : region_columns(table.channels))
    layer.columns.push_back({name, is_count(name)});
  io::stage_layer(named.polygons, layer, staged);
}

std::string caption_of(const Variant& variant, const Result& result) {
  std::string text;
  for (const auto& [name, value] : variant.chosen)
    text += spelt(Spelling::flags, name, to_string(value)) + "  ";
  return fmt::format("{}({} segments)", text, result.segments);
}

}  // namespace

void OutputWriter::stage(const Outputs& outputs, const Segmented& segmented,
                         io::StagedFiles& staged) {
  const ImageView& image = segmented.image.view;
  std::optional<io::ContactSheet> sheet;
  if (outputs.contact_sheet) sheet.emplace(segmented.variants.size(), image.width, image.height);
  for (std::size_t variant = 0; variant < segmented.variants.size(); ++variant) {
    const Outputs named = outputs.for_variant(segmented.variants, variant);
    const LabelView& labels = segmented.labels[variant];
    if (!named.labels.empty()) {
      io::write_labels(staged.emplace_back(named.labels), labels,
                       segmented.image.georeferencing.get());
      staged.back().finish();
    }
    stage_measures(named, segmented, labels, staged);
    stage_if_named(named.tree, staged, [&] { return io::encode_tree(*segmented.trees[variant]); });
    if (sheet)
      sheet->add(draw(outputs, image, labels),
                 caption_of(segmented.variants[variant], segmented.results[variant]));
    stage_if_named(named.preview, staged, [&] {
      return sheet ? io::encode_picture(named.preview, sheet->pixels(), sheet->width(),
                                        sheet->height())
                   : io::encode_picture(named.preview, draw(outputs, image, labels), image.width,
                                        image.height);
    });
    if (!named.boxes.empty()) stage_proposals(named, segmented.name, image, staged);
  }
}

void OutputWriter::stage_measures(const Outputs& named, const Segmented& segmented,
                                  const ConstLabelView& labels, io::StagedFiles& staged) {
  const ImageView& image = segmented.image.view;
  const bool needs_table = !named.stats.empty() || !named.polygons.empty();
  const RegionTable table = needs_table ? analyzer_.statistics(image, labels) : RegionTable{};
  stage_if_named(named.stats, staged, [&] { return encode_table(named.stats, table); });
  stage_if_named(named.adjacency, staged,
                 [&] { return encode_table(named.adjacency, analyzer_.adjacency(image, labels)); });
  if (!named.polygons.empty()) stage_polygons(named, segmented.image, labels, table, staged);
  stage_if_named(named.coco, staged, [&] {
    return encode_coco(segmented.name, labels.width, labels.height, encode_masks(labels));
  });
}

std::size_t OutputWriter::stage_proposals(const Outputs& outputs, const std::string& name,
                                          const ImageView& image, io::StagedFiles& staged) {
  if (!search_) search_.emplace(placement_);
  SearchOptions options = outputs.search;
  options.masks = !outputs.box_masks.empty();
  const Proposals proposals = search_->propose(image, options);
  stage_if_named(outputs.boxes, staged,
                 [&] { return encode_table(outputs.boxes, proposals.boxes); });
  stage_if_named(outputs.box_masks, staged, [&] {
    return encode_coco(name, image.width, image.height, encode_masks(proposals));
  });
  return proposals.boxes.size();
}

const std::uint8_t* OutputWriter::draw(const Outputs& outputs, ImageView image,
                                       const ConstLabelView& labels) {
  if (outputs.stretch && image.type != SampleType::u8) image.range = kPreviewRange;
  renderer_.render(image, labels, outputs.style, {picture_.reserve(3 * labels.pixels())});
  return picture_.data();
}

}  // namespace felzen::jobs
