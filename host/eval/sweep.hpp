#pragma once

#include <span>
#include <string>
#include <utility>
#include <vector>

#include <felzen/options.hpp>

namespace felzen::eval {

/// What sets one result of an image apart from its others, such as k = 500.
using Setting = std::vector<std::pair<std::string, Value>>;

/// The values to try for k, sigma, min_size or one of the method's parameters.
struct Axis {
  std::string name;
  std::vector<Value> values;
};

/// A number if the text is one, or else a word.
Value parse_value(const std::string& text);
std::string describe(const Value& value);

/// Reads "NAME=V1,V2". The name of the method's scale, alone, stands for its usual values.
Axis parse_axis(const std::string& text, const std::string& method);

/// Every combination, with the last axis changing fastest.
std::vector<Setting> combinations(std::span<const Axis> axes);

/// Not yet validated.
Options with_setting(Options options, const Setting& setting);

std::string describe(const Setting& setting);

}  // namespace felzen::eval
