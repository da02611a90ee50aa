// Builds the rows of the tables of parameters. A field's type says how it is written as a `Value`.
#pragma once

#include <algorithm>
#include <charconv>
#include <type_traits>

#include <felzen/parameters.hpp>

#include "host/base/text.hpp"

namespace felzen {
namespace fields {

using Words = std::vector<std::string>;

/// The struct that holds a field, or null. `Whole` is `Options`, const or not.
template <class Owner, class Whole>
auto* owner_in(Whole& options) {
  if constexpr (std::is_same_v<Owner, Options>) {
    return &options;
  } else if constexpr (std::is_convertible_v<Owner, AnyMethod>) {
    return std::get_if<Owner>(&options.method);
  } else {
    if constexpr (std::is_same_v<Owner, MsrmMerging>)
      if (auto* implied = std::get_if<ImpliedMerging>(&options.merge))
        return &implied->with_markers;
    return std::get_if<Owner>(&options.merge);
  }
}

template <class T>
Value to_value(const T& field, const Words& words) {
  if constexpr (std::is_same_v<T, std::optional<double>>) {
    return field ? Value(*field) : Value(words[0]);
  } else if constexpr (std::is_enum_v<T> || std::is_same_v<T, bool>) {
    return std::size_t(field) < words.size() ? Value(words[int(field)]) : Value(double(field));
  } else if constexpr (std::is_same_v<T, float>) {
    const std::string text = to_text(field);  // 0.8f is 0.8, not 0.800000011920929.
    double number = 0;
    std::from_chars(text.data(), text.data() + text.size(), number);
    return number;
  } else {
    return double(field);
  }
}

template <class T>
T from_value(const Value& value, const Words& words) {
  if (const double* const number = std::get_if<double>(&value)) return T(*number);
  if constexpr (std::is_same_v<T, std::optional<double>>)
    return std::nullopt;
  else
    return T(std::ranges::find(words, std::get<std::string>(value)) - words.begin());
}

template <class Owner, class T>
ParameterInfo bound(T Owner::* member, ParameterInfo info) {
  info.get = [member, words = info.words](const Options& options) {
    static const Owner kDefaults{};
    const Owner* const owner = owner_in<Owner>(options);
    return to_value((owner ? *owner : kDefaults).*member, words);
  };
  info.store = [member, words = info.words](Options& options, const Value& value) {
    if (Owner* const owner = owner_in<Owner>(options)) owner->*member = from_value<T>(value, words);
  };
  info.default_value = info.get({});
  return info;
}

}  // namespace fields

/// A number. One that is optional takes "auto" too.
template <class Owner, class T>
ParameterInfo field(T Owner::* member, const char* name, const char* help, double least,
                    double greatest, int step = std::is_integral_v<T>) {
  ParameterInfo info{name, help, {}, least, greatest, step};
  if (!std::is_arithmetic_v<T>) info.words = {"auto"};
  return fields::bound(member, std::move(info));
}

/// An enumeration, with a word for each value in order.
template <class Owner, class T>
  requires std::is_enum_v<T>
ParameterInfo field(T Owner::* member, const char* name, const char* help, fields::Words words) {
  return fields::bound(member, {.name = name, .help = help, .words = std::move(words)});
}

template <class Owner>
ParameterInfo field(bool Owner::* member, const char* name, const char* help) {
  return fields::bound(member, {.name = name, .help = help, .words = {"off", "on"}});
}

inline ParameterInfo depending_on(const char* other, ParameterInfo info) {
  info.depends_on = other;
  return info;
}

inline ParameterInfo threshold(ParameterInfo info) {
  info.is_threshold = true;
  return info;
}

}  // namespace felzen
