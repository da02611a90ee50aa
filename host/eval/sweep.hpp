#pragma once

#include <span>
#include <string>
#include <vector>

#include <felzen/methods.hpp>

namespace felzen::eval {

/// What sets one result of an image apart from its others, such as k = 500.
using Setting = NamedValues;

/// The values to try for one option.
struct Axis {
  std::string name;
  std::vector<Value> values;
};

/// A number if the text is one, or else a word.
Value parse_value(const std::string& text);

/// Reads "NAME=V1,V2". The name of the method's scale, alone, stands for its usual values.
Axis parse_axis(const std::string& text, const MethodInfo& method);

/// Every combination, with the last axis changing fastest.
std::vector<Setting> combinations(std::span<const Axis> axes);

std::string describe(const Setting& setting);

}  // namespace felzen::eval
