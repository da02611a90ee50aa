#include "host/eval/sweep.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>

#include <felzen/error.hpp>

#include "host/io/bytes.hpp"

namespace felzen::eval {
namespace {

constexpr std::size_t kMaxSettings = 10'000;

}  // namespace

Value parse_value(const std::string& text) {
  const std::optional<double> number = io::to_number(text.substr(text.starts_with('+')));
  return number ? Value(*number) : Value(text);
}

Axis parse_axis(const std::string& text, const MethodInfo& method) {
  const std::size_t equals = text.find('=');
  Axis axis{.name = text.substr(0, equals)};
  std::ranges::replace(axis.name, '-', '_');
  if (equals != std::string::npos) {
    std::istringstream list(text.substr(equals + 1) + ',');
    for (std::string part; std::getline(list, part, ',');) {
      if (part.empty()) throw InvalidInput("--sweep has an empty value in '" + text + "'");
      axis.values.push_back(parse_value(part));
    }
  } else if (axis.name == method.scale) {
    axis.values.assign(method.scale_sweep.begin(), method.scale_sweep.end());
  }
  if (axis.values.empty()) throw InvalidInput("--sweep takes NAME=V1,V2,..., not '" + text + "'");
  return axis;
}

std::vector<Setting> combinations(std::span<const Axis> axes) {
  std::vector<Setting> settings(1);
  for (const Axis& axis : axes) {
    if (std::ranges::count(axes, axis.name, &Axis::name) > 1)
      throw InvalidInput(axis.name + " is swept twice");
    if (settings.size() * axis.values.size() > kMaxSettings)
      throw InvalidInput(fmt::format("a sweep is limited to {} settings", kMaxSettings));
    for (const Setting& shorter : std::exchange(settings, {}))
      for (const Value& value : axis.values)
        settings.emplace_back(shorter).emplace_back(axis.name, value);
  }
  return settings;
}

std::string describe(const Setting& setting) {
  std::string text;
  for (const auto& [name, value] : setting)
    text += fmt::format("{}{}={}", text.empty() ? "" : " ", name, to_string(value));
  return text;
}

}  // namespace felzen::eval
