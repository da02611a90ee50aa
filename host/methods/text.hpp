#pragma once

#include <charconv>
#include <string>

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

}  // namespace felzen
