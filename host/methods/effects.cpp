#include "host/methods/effects.hpp"

#include <algorithm>

#include "host/base/text.hpp"

namespace felzen {
namespace {

/// In `method`, the parameter `name` does nothing while `mode` is `word`.
struct Idle {
  std::string_view method;
  std::string_view name;
  std::string_view mode;
  std::string_view word;
};
constexpr Idle kIdle[] = {{"ants", "tau", "mode", "flat"},
                          {"ants", "choice", "ants", "off"},
                          {"ants", "seed", "ants", "off"},
                          {"slic", "min_size_factor", "connected", "off"}};

std::string spelt(Spelling spelling, std::string_view name, std::string_view word = {}) {
  std::string text(name);
  if (spelling == Spelling::keywords)
    return word.empty() ? text : text + "=\"" + std::string(word) + '"';
  std::ranges::replace(text, '_', '-');
  return "--" + text + (word.empty() ? "" : ' ' + std::string(word));
}

// What does in `method` the job that `name` does elsewhere, if anything.
std::string counterpart(const MethodInfo& method, std::string_view name, Spelling spelling) {
  const std::string scale = spelt(spelling, method.scale);
  if (name == "segments" || name == "clusters") {
    if (method.scale == "segments" || (method.scale == "clusters" && takes(method, "segments")))
      return scale + " for the number of segments";
    return spelt(spelling, "merge_to") + " for an exact number of segments";
  }
  if (name == "k" || name == "tau") return scale + " to set how coarse the result is";
  if (name != "min_size" && name != "min_size_factor") return {};
  for (const char* own : {"min_size", "min_size_factor"})
    if (takes(method, own)) return spelt(spelling, own) + " against small segments";
  return spelt(spelling, "merge", "distance") + " with " + spelt(spelling, "merge_size") +
         " against small segments";
}

void check_is_taken(const MethodInfo& method, std::string_view name, Spelling spelling) {
  if (takes(method, name)) return;
  std::vector<std::string> takers;
  for (const MethodInfo& other : methods())
    if (takes(other, name)) takers.push_back(other.name);
  if (takers.empty()) return;
  const std::string instead = counterpart(method, name, spelling);
  throw InvalidInput(
      spelt(spelling, name) + " has no effect with " + spelt(spelling, "method", method.name) +
      ": " + (instead.empty() ? "" : "use " + instead + ", or ") + "set " +
      spelt(spelling, "method") + " to " + (takers.size() > 1 ? "one of " : "") + joined(takers));
}

}  // namespace

bool takes(const MethodInfo& method, std::string_view name) {
  if (name == "connectivity" && method.name == "ers") return true;
  if (name == "k" || name == "min_size" || name == "connectivity") return method.scale == "k";
  return std::ranges::count(method.parameters, name, &ParameterInfo::name) > 0;
}

void check_effects(const Options& options, std::span<const std::string> given, Spelling spelling) {
  const MethodInfo& method = method_info(options.method);
  for (const std::string& name : given) {
    check_is_taken(method, name, spelling);
    for (const Idle& idle : kIdle) {
      if (idle.method != method.name || idle.name != name ||
          options.parameter(idle.mode).word != idle.word)
        continue;
      const auto usual = std::ranges::find(method.parameters, idle.mode, &ParameterInfo::name);
      throw InvalidInput(spelt(spelling, name) + " has no effect with " +
                         spelt(spelling, idle.mode, idle.word) + ": leave it out, or use " +
                         spelt(spelling, idle.mode, usual->default_value.word));
    }
  }
}

}  // namespace felzen
