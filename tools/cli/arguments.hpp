// Arguments that several commands share.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include <felzen/device.hpp>
#include <felzen/image.hpp>
#include <felzen/options.hpp>

#include "host/eval/sweep.hpp"
#include "host/io/read_image.hpp"
#include "tools/cli/commands.hpp"

namespace felzen::cli {

/// --preset, --method, every method's parameters, --sigma, --k, --min-size and the like.
class MethodArguments {
 public:
  void add_to(CLI::App& command, bool several_scales);

  /// Validated, with the first of `scales` as k. `swept` counts as given, and what was not given
  /// comes from the preset, if any.
  Options options(const eval::Setting& swept = {}) const;
  std::vector<float> scales() const;
  std::string method() const;
  /// What was typed for an option, by its name in `Options`.
  std::optional<std::string> given(const std::string& name) const;

 private:
  /// The options, of those that only some methods take, that were typed or swept.
  std::vector<std::string> named(const eval::Setting& swept) const;

  const CLI::App* command_ = nullptr;
  std::string preset_;
  Options options_;
  std::vector<float> scales_ = {options_.k};
  std::map<std::string, std::string> parameters_;
};

/// --device and --threads.
class DeviceArguments {
 public:
  void add_to(CLI::App& command);

  /// `auto` stays undecided.
  Placement placement() const;
  /// `auto` becomes the CPU, or stays undecided where that many pixels are worth a GPU.
  Placement placement_for(double pixels, const Options& options) const;

 private:
  std::string device_ = "auto";
  int threads_ = 0;
};

/// --mask, --markers, --page, --channel-axis and --range.
class InputArguments {
 public:
  void add_to(CLI::App& command);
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
