#include <felzen/options.hpp>

#include <algorithm>
#include <cmath>

#include <felzen/error.hpp>
#include <felzen/limits.hpp>
#include <felzen/methods.hpp>

#include "host/base/text.hpp"
#include "host/methods/effects.hpp"
#include "host/methods/merge_settings.hpp"

namespace felzen {
namespace {

const ParameterInfo& parameter_info(const Options& options, std::string_view name) {
  const std::vector<ParameterInfo>& known = method_info(options.method).parameters;
  const auto found = std::ranges::find(known, name, &ParameterInfo::name);
  if (found != known.end()) return *found;
  check_effects(options, std::vector{std::string(name)}, Spelling::keywords);
  throw InvalidInput("the method " + options.method + " has no parameter " + std::string(name));
}

void check_value(const ParameterInfo& info, const Value& value) {
  const std::string given = ", not " + (value.word.empty() ? to_text(value.number) : value.word);
  if (std::ranges::find(info.words, value.word) != info.words.end()) return;
  if (!info.words.empty() && info.least == info.greatest)
    throw InvalidInput(info.name + " must be one of " + joined(info.words) + given);
  const bool inside = value.number >= info.least && value.number <= info.greatest;
  if (value.word.empty() && inside && (!info.whole || value.number == std::floor(value.number)))
    return;
  throw InvalidInput(info.name + " must be " +
                     (info.words.empty() ? "" : joined(info.words) + " or ") + "a " +
                     (info.whole ? "whole " : "") + "number from " + to_text(info.least) + " to " +
                     to_text(info.greatest) + given);
}

}  // namespace

const Value& Options::parameter(std::string_view name) const {
  const auto given = parameters.find(name);
  return given != parameters.end() ? given->second : parameter_info(*this, name).default_value;
}

bool Options::is_plain_fh() const { return method == "fh" && !merging::wanted(*this); }

void Options::validate() const {
  if (std::isnan(sigma) || sigma < 0 || sigma > kMaxSigma)
    throw InvalidInput("sigma must be from 0 to " + to_text(kMaxSigma) + ", not " + to_text(sigma));
  if (!std::isfinite(k) || k < 0)
    throw InvalidInput("k must be a finite number from 0, not " + to_text(k));
  if (min_size < 0) throw InvalidInput("min_size must be 0 or more, not " + to_text(min_size));
  if (connectivity != 4 && connectivity != 8)
    throw InvalidInput("connectivity must be 4 or 8, not " + to_text(connectivity));
  if (start_label != 0 && start_label != 1)
    throw InvalidInput("start_label must be 0 or 1, not " + to_text(start_label));
  method_info(method);
  for (const auto& [name, value] : parameters) check_value(parameter_info(*this, name), value);
  merging::check(*this);
}

}  // namespace felzen
