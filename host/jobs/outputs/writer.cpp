#include "host/jobs/outputs/writer.hpp"

#include <fmt/format.h>

#include "host/io/bands.hpp"
#include "host/io/contact_sheet.hpp"
#include "host/io/file_error.hpp"
#include "host/io/formats/encoder.hpp"
#include "host/io/write_labels.hpp"
#include "host/io/write_picture.hpp"
#include "host/jobs/outputs/coco.hpp"
#include "host/jobs/outputs/tables.hpp"

namespace felzen::jobs {
namespace {

namespace fs = std::filesystem;

void stage_if_named(const fs::path& path, io::StagedFiles& staged, const auto& encode) {
  if (!path.empty()) io::stage(path, io::naming_file(path, encode), staged);
}

// The first three bands are often red, green and blue, but those of a spectrum are nearly alike.
io::Image three_bands_of(const io::Image& image) {
  constexpr int kLeastOfASpectrum = 16;
  const int count = image.view.colour_channels();
  if (count >= kLeastOfASpectrum)
    return io::with_bands(image, std::array{count * 3 / 4, count / 2, count / 4});
  return io::with_bands(image, std::array{1, 2, count == 2 ? 1 : 3});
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
      sheet->add(draw(outputs, segmented.image, labels),
                 caption_of(segmented.variants[variant], segmented.results[variant]));
    stage_if_named(named.preview, staged, [&] {
      return sheet ? io::encode_picture(named.preview, sheet->pixels(), sheet->width(),
                                        sheet->height())
                   : io::encode_picture(named.preview, draw(outputs, segmented.image, labels),
                                        image.width, image.height);
    });
    if (!named.boxes.empty())
      stage_proposals(named, segmented.name, segmented.image.to_segment(), staged);
  }
}

void OutputWriter::stage_measures(const Outputs& named, const Segmented& segmented,
                                  const ConstLabelView& labels, io::StagedFiles& staged) {
  const ImageView& image = segmented.image.view;
  const bool needs_table = !named.stats.empty() || !named.polygons.empty();
  const RegionTable table = needs_table ? analyzer_.statistics(image, labels) : RegionTable{};
  if (!named.stats.empty()) stage_table(named.stats, table, staged);
  if (!named.adjacency.empty())
    stage_table(named.adjacency, analyzer_.adjacency(image, labels), staged);
  if (!named.polygons.empty()) {
    const Polygons polygons = trace_polygons(labels, named.simplify);
    const Polygons* left = &polygons;
    stage_polygons(
        named.polygons, [&] { return std::exchange(left, nullptr); }, table,
        segmented.image.georeferencing.get(), staged);
  }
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
  if (!outputs.boxes.empty()) stage_table(outputs.boxes, proposals.boxes, staged);
  stage_if_named(outputs.box_masks, staged, [&] {
    return encode_coco(name, image.width, image.height, encode_masks(proposals));
  });
  return proposals.boxes.size();
}

const std::uint8_t* OutputWriter::draw(const Outputs& outputs, const io::Image& image,
                                       const ConstLabelView& labels) {
  const int colours = image.view.colour_channels();
  const bool has_bands = colours != 1 && colours != 3;
  io::Image shown = image;
  shown.view = image.to_segment();
  if (has_bands) shown = three_bands_of(shown);
  std::optional<BandLevels> stretched;
  if (outputs.stretch && (has_bands || outputs.stretch_each_band))
    shown.view =
        stretched.emplace(shown.view, std::span(&kPreviewRange, 1), placement_.threads).view();
  else if (outputs.stretch && shown.view.type != SampleType::u8)
    shown.view.range = kPreviewRange;
  renderer_.render(shown.view, labels, outputs.style, {picture_.reserve(3 * labels.pixels())});
  return picture_.data();
}

}  // namespace felzen::jobs
