#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "python/binding/arrays.hpp"
#include "python/binding/options.hpp"
#include "python/binding/process_owned.hpp"

namespace felzen::python {

/// One thread's segmenter, analyser and renderer on one device, each made on first use.
/// No member needs the GIL.
class Workspace {
 public:
  Workspace(const std::string& device, int threads) : placement_{Device::parse(device), threads} {}

  /// Fills one label array per entry of `images`. Returns the first warning, if any.
  std::string segment(const std::vector<const Images*>& images,
                      const std::vector<LabelArray>& labels, const Variants& variants,
                      std::uintptr_t stream);
  /// Each row of `edges` holds the bits of a `WeightedEdge`.
  void segment_graph(const PackedInts& edges, const LabelArray& labels, const Options& options,
                     std::uintptr_t stream);
  void render(const Images& image, const PackedInts& labels, const std::string& style,
              const PictureArray& picture, std::uintptr_t stream);

  Segmenter& segmenter(const Options& options);
  RegionAnalyzer& analyzer();
  SelectiveSearch& search();

 private:
  /// Heeds signals between the parts.
  std::string segment_in_parts(std::span<const ImageView> images, std::span<const LabelView> labels,
                               std::span<const Variant> variants, Stream stream);

  Placement placement_;
  ProcessOwned<Segmenter> segmenter_;
  ProcessOwned<RegionAnalyzer> analyzer_;
  ProcessOwned<Renderer> renderer_;
  ProcessOwned<SelectiveSearch> search_;
};

}  // namespace felzen::python
