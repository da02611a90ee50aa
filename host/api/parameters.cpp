#include <felzen/parameters.hpp>

#include <cfloat>
#include <climits>
#include <cmath>

#include <felzen/limits.hpp>
#include <felzen/methods.hpp>

#include "host/methods/fields.hpp"

namespace felzen {

std::string to_string(const Value& value) {
  const double* const number = std::get_if<double>(&value);
  if (!number) return std::get<std::string>(value);
  const bool plain = std::abs(*number) >= 1e-4 && std::abs(*number) < 1e16;
  char text[32];
  if (!plain) return to_text(*number);
  return {text, std::to_chars(text, text + sizeof text, *number, std::chars_format::fixed).ptr};
}

std::string ParameterInfo::allowed() const {
  if (least == greatest) return "one of " + joined(words);
  if (least + step == greatest) return to_string(least) + " or " + to_string(greatest);
  const std::string kind = step ? "a whole number from " : "a number from ";
  return (words.empty() ? "" : joined(words) + " or ") + kind + to_string(least) +
         (greatest == DBL_MAX ? " up" : " to " + to_string(greatest));
}

void ParameterInfo::check(const Value& value) const {
  const double* const number = std::get_if<double>(&value);
  if (!number && std::ranges::count(words, std::get<std::string>(value))) return;
  if (number && least < greatest && *number >= least && *number <= greatest &&
      (!step || std::fmod(*number - least, step) == 0))
    return;
  const std::string given = number ? to_string(value) : '\'' + to_string(value) + '\'';
  throw InvalidInput(name + " must be " + allowed() + ", not " + given);
}

std::span<const ParameterInfo> common_parameters() {
  static const ParameterInfo kParameters[] = {
      field(&Options::sigma, "sigma", "Blur in pixels. Higher gives smoother outlines", 0,
            kMaxSigma),
      field(&Options::k, "k", "Scale, in 0..255 colour units. Higher gives fewer, larger segments",
            0, DBL_MAX),
      field(&Options::min_size, "min_size", "Segments of fewer pixels join a neighbour", 0,
            INT_MAX),
      field(&Options::connectivity, "connectivity",
            "Neighbours per pixel. 4 leaves out the diagonal ones", 4, 8, 4),
      field(&Options::start_label, "start_label",
            "The first label. 1 suits tools that take 0 as the background", 0, 1),
      field(&Options::convention, "convention", "Whose blur radius and border to reproduce",
            {"original", "scikit_image", "opencv"}),
  };
  return kParameters;
}

bool MethodInfo::takes(std::string_view parameter) const {
  return std::ranges::count(fh_parameters, parameter) ||
         std::ranges::count(parameters, parameter, &ParameterInfo::name);
}

const ParameterInfo* MethodInfo::find(std::string_view parameter) const {
  for (const auto table : {common_parameters(), std::span(parameters), merge_parameters()})
    for (const ParameterInfo& info : table)
      if (info.name == parameter) return &info;
  return nullptr;
}

}  // namespace felzen
