#pragma once

#include <optional>

#include <felzen/memory.hpp>
#include <felzen/regions.hpp>

#include "host/io/atomic_file.hpp"
#include "host/io/image.hpp"
#include "host/jobs/outputs/outputs.hpp"

namespace felzen::jobs {

/// An image with its labels, in host memory, and its result and tree for each variant.
struct Segmented {
  std::string name;  ///< For the files that mention their image.
  const io::Image& image;
  std::span<const Variant> variants;
  std::span<const LabelView> labels;
  std::span<const Result> results;
  std::span<const std::shared_ptr<const Hierarchy>> trees;
};

class OutputWriter {
 public:
  explicit OutputWriter(const Placement& placement)
      : placement_(placement), analyzer_(placement), renderer_(placement) {}

  /// Appends the files in the order of `Outputs::files`.
  void stage(const Outputs& outputs, const Segmented& segmented, io::StagedFiles& staged);
  /// Only the boxes and their masks, which need no labels. Returns how many there are.
  std::size_t stage_proposals(const Outputs& outputs, const std::string& name,
                              const ImageView& image, io::StagedFiles& staged);
  /// Packed RGB, until the next call.
  const std::uint8_t* draw(const Outputs& outputs, const io::Image& image,
                           const ConstLabelView& labels);

 private:
  void stage_measures(const Outputs& named, const Segmented& segmented,
                      const ConstLabelView& labels, io::StagedFiles& staged);

  Placement placement_;
  RegionAnalyzer analyzer_;
  Renderer renderer_;
  std::optional<SelectiveSearch> search_;
  Buffer<std::uint8_t> picture_;
};

}  // namespace felzen::jobs
