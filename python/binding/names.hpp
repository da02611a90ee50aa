// Python's words for the values of an enumeration, listed in their order.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "host/base/text.hpp"

namespace felzen::python {

inline constexpr const char* kMatrices[] = {"bt601", "bt709", "bt2020"};

template <class Enum>
Enum parse_name(const std::string& argument, std::span<const char* const> names,
                std::string_view name) {
  return Enum(place_of(argument, names, name));
}

}  // namespace felzen::python
