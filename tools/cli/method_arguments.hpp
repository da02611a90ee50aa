#pragma once

#include <optional>
#include <string>
#include <vector>

#include <felzen/methods.hpp>
#include <felzen/variants.hpp>

#include "tools/cli/commands.hpp"

namespace felzen::cli {

/// --preset, --method, and a flag for every parameter.
class MethodArguments {
 public:
  void add_to(CLI::App& command, bool with_lists);

  /// Validated. `swept` overrides what was typed, and the rest comes from the preset, if any.
  std::vector<Variant> variants(const NamedValues& swept = {},
                                std::string_view left_out = {}) const;
  /// The first variant's.
  Options options(const NamedValues& swept = {}) const { return variants(swept)[0].options; }
  /// The options for which several values were typed.
  std::vector<std::string> listed() const;
  const MethodInfo& method() const;
  /// What was typed for an option, by its name in `Options`.
  std::optional<std::string> given(const std::string& name) const;

 private:
  Options base() const;

  const CLI::App* command_ = nullptr;
  std::vector<std::string> names_;
};

}  // namespace felzen::cli
