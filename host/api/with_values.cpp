// Sets options by name. One that would have no effect is refused, and the error names another.
#include <algorithm>

#include <felzen/methods.hpp>

#include "host/base/text.hpp"
#include "host/methods/merge_settings.hpp"

namespace felzen {
namespace {

const Value* value_of(const NamedValues& values, std::string_view name) {
  const auto found = std::ranges::find(values, name, &NamedValues::value_type::first);
  return found == values.end() ? nullptr : &found->second;
}

// What does in `method` the job that `name` does elsewhere, if anything.
std::string counterpart(const MethodInfo& method, std::string_view name, Spelling spelling) {
  const std::string scale = spelt(spelling, method.scale);
  if (name == "segments" || name == "clusters") {
    if (method.scale == "segments" || (method.scale == "clusters" && method.takes("segments")))
      return scale + " for the number of segments";
    return spelt(spelling, "merge_to") + " for an exact number of segments";
  }
  if (name == "k" || name == "tau") return scale + " to set how coarse the result is";
  if (name != "min_size" && name != "min_size_factor") return {};
  for (const char* own : {"min_size", "min_size_factor"})
    if (method.takes(own)) return spelt(spelling, own) + " against small segments";
  return spelt(spelling, "merge", "distance") + " with " + spelt(spelling, "merge_size") +
         " against small segments";
}

void check_is_taken(const MethodInfo& method, std::string_view name, Spelling spelling) {
  if (method.takes(name)) return;
  std::vector<std::string> takers;
  for (const MethodInfo& other : methods())
    if (other.takes(name)) takers.push_back(other.name);
  if (takers.empty()) return;
  const std::string instead = counterpart(method, name, spelling);
  throw InvalidInput(
      spelt(spelling, name) + " has no effect with " + spelt(spelling, "method", method.name) +
      ": " + (instead.empty() ? "" : "use " + instead + ", or ") + "set " +
      spelt(spelling, "method") + " to " + (takers.size() > 1 ? "one of " : "") + joined(takers));
}

void check_dependency(const Options& options, const ParameterInfo& parameter, Spelling spelling) {
  if (parameter.depends_on.empty()) return;
  const ParameterInfo& other = *method_info(options.method).find(parameter.depends_on);
  if (other.get(options) == other.default_value) return;
  throw InvalidInput(spelt(spelling, parameter.name) + " has no effect with " +
                     spelt(spelling, other.name, to_string(other.get(options))) +
                     ": leave it out, or use " +
                     spelt(spelling, other.name, to_string(other.default_value)));
}

// Comes before the parameters, since it decides which of them there are.
void choose_steps(Options& options, const NamedValues& values, bool markers) {
  if (const Value* const name = value_of(values, "method")) {
    const AnyMethod& chosen = method_info(to_string(*name)).defaults;
    if (chosen.index() != options.method.index()) options.method = chosen;
  }
  const bool had_merging = options.merges();
  const MethodInfo& method = method_info(options.method);
  if (markers && had_merging) method.find("merge")->store(options, "msrm");
  for (const char* name : {"merge", "merge_to"}) {
    const Value* const value = value_of(values, name);
    if (!value) continue;
    method.find(name)->check(*value);
    method.find(name)->store(options, *value);
  }
  if (!had_merging || (!markers && !options.merge_to)) return;
  for (const ParameterInfo& parameter : merge_parameters())
    if (parameter.is_threshold) parameter.store(options, parameter.default_value);
}

}  // namespace

std::string spelt(Spelling spelling, std::string_view name, std::string_view word) {
  std::string text(name);
  if (spelling == Spelling::keywords)
    return word.empty() ? text : text + "=\"" + std::string(word) + '"';
  std::ranges::replace(text, '_', '-');
  return "--" + text + (word.empty() ? "" : ' ' + std::string(word));
}

Options with_values(Options base, const NamedValues& values, Spelling spelling, bool markers) {
  choose_steps(base, values, markers);
  const MethodInfo& method = method_info(base.method);
  std::vector<const ParameterInfo*> given;
  for (const auto& [name, value] : values) {
    if (name == "method") continue;
    const ParameterInfo* const parameter = method.find(name);
    const bool counts =
        !parameter || spelling == Spelling::flags || value != parameter->default_value;
    if (counts) check_is_taken(method, name, spelling);
    if (!parameter) throw InvalidInput("the method " + method.name + " has no parameter " + name);
    parameter->check(value);
    parameter->store(base, value);
    if (counts) given.push_back(parameter);
    // A parameter of another way of merging has no place in the options, for `validate` to see it.
    if (name.starts_with("merge_") && parameter->get(base) != value)
      merging::check_effect(base, name, markers);
  }
  for (const ParameterInfo* parameter : given) check_dependency(base, *parameter, spelling);
  base.validate();
  return base;
}

}  // namespace felzen
