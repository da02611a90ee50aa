// Options by name, for interfaces that read them from text. The command's flags and help, Python's
// keywords and the batch manifest all come from these tables. C++ code sets `Options` directly.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include <felzen/options.hpp>

namespace felzen {

/// A number or a word.
using Value = std::variant<double, std::string>;
using NamedValues = std::vector<std::pair<std::string, Value>>;

std::string to_string(const Value& value);

/// One field of `Options`, of a method or of a way of merging.
struct ParameterInfo {
  std::string name;  ///< In snake_case. The command line spells it with dashes.
  std::string help;  ///< With its units, and which way it pushes the result.
  Value default_value;
  /// The numbers that it takes, if `least` < `greatest`. `step` is 0 unless they are whole.
  double least = 0;
  double greatest = 0;
  int step = 0;
  std::vector<std::string> words{};
  /// Another of the method's parameters, which must have its default for this one to have effect.
  std::string depends_on{};
  /// It says when merging stops, as `merge_to` and markers do.
  bool is_threshold = false;
  /// For options with another method or way of merging, `get` gives the default and `store` does
  /// nothing. `store` trusts that the value has passed `check`.
  std::function<Value(const Options&)> get{};
  std::function<void(Options&, const Value&)> store{};

  /// Such as "a whole number from 1 to 256".
  std::string allowed() const;
  /// Throws `InvalidInput` for a value that is not allowed.
  void check(const Value& value) const;
};

struct MergingInfo {
  std::string summary;
  AnyMerging defaults;
  std::vector<ParameterInfo> parameters;
};

/// The fields of `Options` from `sigma` to `convention`.
std::span<const ParameterInfo> common_parameters();
std::span<const MergingInfo> ways_of_merging();
/// `merge`, `merge_to`, and then those of every way of merging.
std::span<const ParameterInfo> merge_parameters();

/// How an interface writes an option: "--merge-to 5" or "merge_to=5". A keyword that has its
/// default counts as left out.
enum class Spelling { flags, keywords };

/// Such as "--mode flat", or only the name if there is no word.
std::string spelt(Spelling spelling, std::string_view name, std::string_view word = {});

/// Sets options by name, "method" among them, and validates the result. Those of `base` that this
/// leaves without effect are dropped, and with `markers` its way of merging becomes MSRM. Throws
/// `InvalidInput` if one of `values` would have no effect, and names the option to use.
Options with_values(Options base, const NamedValues& values, Spelling spelling,
                    bool markers = false);

}  // namespace felzen
