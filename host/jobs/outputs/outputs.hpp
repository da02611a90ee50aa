// Which files are made from one image, and their names.
#pragma once

#include <array>
#include <filesystem>
#include <span>
#include <vector>

#include <felzen/proposals.hpp>
#include <felzen/render.hpp>
#include <felzen/variants.hpp>

namespace felzen::jobs {

/// Those with an empty name are not written.
struct Outputs {
  std::filesystem::path labels{};
  std::filesystem::path stats{};
  std::filesystem::path adjacency{};
  std::filesystem::path polygons{};
  std::filesystem::path coco{};
  std::filesystem::path tree{};
  std::filesystem::path preview{};
  std::filesystem::path boxes{};
  std::filesystem::path box_masks{};
  Style style = Style::boundaries;
  bool stretch = false;            ///< As `VideoOptions::stretch`.
  bool stretch_each_band = false;  ///< Even where there are three.
  bool contact_sheet = false;      ///< One preview shows all variants.
  double simplify = 0;
  SearchOptions search{};

  /// In the order in which they are written.
  template <class Self>
  auto names(this Self& self) {
    return std::array{&self.labels, &self.stats,   &self.adjacency, &self.polygons, &self.coco,
                      &self.tree,   &self.preview, &self.boxes,     &self.box_masks};
  }

  /// With several variants, "a.png" becomes "a.k500.png". What several share goes with the first.
  Outputs for_variant(std::span<const Variant> variants, std::size_t variant) const;
  std::vector<std::filesystem::path> files(std::span<const Variant> variants) const;
  /// Throws for an extension that names no format, or outputs that cannot go with these variants.
  void check(std::span<const Variant> variants) const;
};

/// Throws `FileError` if an output would replace an input, or another output.
void check_replacements(std::span<const std::filesystem::path> outputs,
                        std::span<const std::filesystem::path> inputs);

/// That, and if a folder is missing. It comes before any work, so that a slip costs no time.
void check_destinations(std::span<const std::filesystem::path> outputs,
                        std::span<const std::filesystem::path> inputs);

}  // namespace felzen::jobs
