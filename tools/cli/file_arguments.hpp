// How input files are read, and how outputs are written.
#pragma once

#include <optional>
#include <string>

#include <felzen/image.hpp>

#include "host/jobs/settings.hpp"
#include "tools/cli/commands.hpp"

namespace felzen::cli {

/// --mask, --markers, --page, --level, --bands, --channel-axis, --range and --per-band.
class InputArguments {
 public:
  void add_to(CLI::App& command, bool with_markers = true);
  void add_range_to(CLI::App& command);

  io::ReadOptions read_options() const {
    return {page_, mask_, markers_, channel_axis_, level_, bands_};
  }
  /// Throws `InvalidInput` where each band has a range of its own.
  std::optional<ValueRange> range() const;
  bool has_range() const { return !range_.empty(); }
  jobs::Settings settings(std::vector<Variant> variants) const;

 private:
  std::optional<std::string> mask_;
  std::optional<std::string> markers_;
  std::optional<int> page_;
  std::optional<int> channel_axis_;
  int level_ = 0;
  std::vector<int> bands_;
  std::string range_;
  bool per_band_ = false;
};

void add_style_option(CLI::App& command, std::string& style);
void add_label_format_option(CLI::App& command, std::string& format);

}  // namespace felzen::cli
