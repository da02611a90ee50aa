#pragma once

#include <felzen/proposals.hpp>

#include "cuda/regions/colour_spaces.hpp"
#include "cuda/regions/describer.hpp"

#include "host/api/pipeline.hpp"
#include "host/graph/proposals/grouping.hpp"

namespace felzen {

/// Selective search up to the ranking. Pixels stay on the device, and hierarchies grow on the host.
class Searcher {
 public:
  explicit Searcher(const Placement& placement) : executor_(placement) {}

  struct Found {
    std::vector<proposals::Grouping> groupings;
    std::vector<std::vector<i32>> maps;  ///< Only with `SearchOptions::masks`.
  };
  Found search(const ImageView& image, const SearchOptions& options, Stream stream);

 private:
  void read(const ImageView& image, Stream stream);
  u32 segment(const ConvertedImage& image, bool masked, const Options& options, Stream stream);
  Description describe(const ConvertedImage& image, u32 regions);

  Executor executor_;
  ImageStaging staging_{executor_};
  Survey survey_{executor_};
  PixelReader reader_{executor_};
  ColourConverter converter_{executor_};
  Pipeline fh_{executor_, {}};
  Describer describer_{executor_};
  Buffer<i32> labels_{executor_.space()};
  PixelMap<Rgb> rgb_{};
  PixelMap<Lab> lab_{};
};

}  // namespace felzen
