#pragma once

#include <algorithm>
#include <charconv>
#include <functional>
#include <string>
#include <vector>

#include <felzen/error.hpp>

namespace felzen {

/// The shortest text that reads back as `number`, in any locale.
template <class Number>
std::string to_text(Number number) {
  char text[32];
  return {text, std::to_chars(text, text + sizeof text, number).ptr};
}

template <class Words>
std::string joined(const Words& words) {
  std::string text;
  for (const std::string& word : words) text += (text.empty() ? "" : ", ") + word;
  return text;
}

/// The place in `items` of the one called `name`. The error for `argument` lists all names.
template <class Items, class NameOf = std::identity>
std::size_t place_of(const std::string& argument, const Items& items, std::string_view name,
                     NameOf name_of = {}) {
  const auto found = std::ranges::find(items, name, name_of);
  if (found != items.end()) return found - items.begin();
  std::vector<std::string> names;
  for (const auto& item : items) names.emplace_back(std::invoke(name_of, item));  // NOLINT: rare.
  throw InvalidInput(argument + " must be one of " + joined(names) + ", not '" + std::string(name) +
                     "'");
}

}  // namespace felzen
