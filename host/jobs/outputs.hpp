#pragma once

#include <deque>
#include <filesystem>
#include <span>
#include <vector>

#include <felzen/regions.hpp>
#include <felzen/render.hpp>

#include "host/io/atomic_file.hpp"
#include "host/jobs/settings.hpp"

namespace felzen::jobs {

/// The files made from one image. Those with an empty name are not written.
struct Outputs {
  std::filesystem::path labels{};
  std::filesystem::path preview{};
  std::filesystem::path stats{};
  std::filesystem::path adjacency{};
  Style style = Style::boundaries;
  bool stretch = false;  ///< As `VideoOptions::stretch`.

  std::vector<std::filesystem::path> files() const;
  /// With several scales, "a.png" becomes "a.k500.png".
  Outputs for_scale(const Settings& settings, std::size_t scale) const;
  /// Throws `FileError` for an extension that names no format.
  void check_formats() const;
};

/// Throws `FileError` if an output would replace an input, or another output.
void check_replacements(std::span<const std::filesystem::path> outputs,
                        std::span<const std::filesystem::path> inputs);

/// Complete, but not yet under their names.
using StagedFiles = std::deque<io::AtomicFile>;

class OutputWriter {
 public:
  explicit OutputWriter(const Placement& placement) : analyzer_(placement), renderer_(placement) {}
  void write(const Outputs& outputs, const io::Image& image, const ConstLabelView& labels);
  /// Appends all outputs but the preview, in the order of `Outputs::files`.
  void stage(const Outputs& outputs, const io::Image& image, const ConstLabelView& labels,
             StagedFiles& staged);

 private:
  RegionAnalyzer analyzer_;
  Renderer renderer_;
};

}  // namespace felzen::jobs
