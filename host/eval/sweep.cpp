#include "host/eval/sweep.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <ranges>

#include <felzen/error.hpp>
#include <felzen/methods.hpp>

#include "host/io/bytes.hpp"

namespace felzen::eval {
namespace {

constexpr std::size_t kMaxSettings = 10'000;

double number_for(const std::string& name, const Value& value) {
  if (value.word.empty()) return value.number;
  throw InvalidInput(name + " must be a number, not " + value.word);
}

int whole_number_for(const std::string& name, const Value& value) {
  const double number = number_for(name, value);
  if (number == std::floor(number) && std::abs(number) <= std::numeric_limits<int>::max())
    return int(number);
  throw InvalidInput(fmt::format("{} must be a whole number, not {}", name, number));
}

}  // namespace

Value parse_value(const std::string& text) {
  const std::optional<double> number = io::to_number(text);
  return number ? Value(*number) : Value(text);
}

std::string describe(const Value& value) {
  return value.word.empty() ? fmt::to_string(value.number) : value.word;
}

Axis parse_axis(const std::string& text, const std::string& method) {
  const std::size_t equals = text.find('=');
  Axis axis{.name = text.substr(0, equals)};
  std::ranges::replace(axis.name, '-', '_');
  const MethodInfo& info = method_info(method);
  if (equals != std::string::npos) {
    for (const auto part : std::views::split(std::string_view(text).substr(equals + 1), ',')) {
      if (part.empty()) throw InvalidInput("--sweep has an empty value in '" + text + "'");
      axis.values.push_back(parse_value({part.begin(), part.end()}));
    }
  } else if (axis.name == info.scale) {
    axis.values.assign(info.scale_sweep.begin(), info.scale_sweep.end());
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

Options with_setting(Options options, const Setting& setting) {
  for (const auto& [name, value] : setting) {
    if (name == "k")
      options.k = float(number_for(name, value));
    else if (name == "sigma")
      options.sigma = float(number_for(name, value));
    else if (name == "min_size")
      options.min_size = whole_number_for(name, value);
    else if (name == "connectivity")
      options.connectivity = whole_number_for(name, value);
    else
      options.parameters[name] = value;
  }
  return options;
}

std::string describe(const Setting& setting) {
  std::string text;
  for (const auto& [name, value] : setting)
    text += fmt::format("{}{}={}", text.empty() ? "" : " ", name, describe(value));
  return text;
}

}  // namespace felzen::eval
