// How input files are read, and how outputs are written.
#pragma once

#include <optional>
#include <string>

#include <felzen/image.hpp>

#include "host/io/read_image.hpp"
#include "tools/cli/commands.hpp"

namespace felzen::cli {

/// --mask, --markers, --page, --channel-axis and --range.
class InputArguments {
 public:
  void add_to(CLI::App& command, bool with_markers = true);
  void add_range_to(CLI::App& command);

  io::ReadOptions read_options() const { return {page_, mask_, markers_, channel_axis_}; }
  std::optional<ValueRange> range() const;

 private:
  std::optional<std::string> mask_;
  std::optional<std::string> markers_;
  std::optional<int> page_;
  std::optional<int> channel_axis_;
  std::string range_;
};

void add_style_option(CLI::App& command, std::string& style);
void add_label_format_option(CLI::App& command, std::string& format);

}  // namespace felzen::cli
