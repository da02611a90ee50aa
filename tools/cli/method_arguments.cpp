#include "tools/cli/method_arguments.hpp"

#include <CLI/CLI.hpp>
#include <algorithm>

#include <felzen/error.hpp>
#include <felzen/presets.hpp>

#include "host/eval/sweep.hpp"
#include "tools/cli/help.hpp"

namespace felzen::cli {

void MethodArguments::add_to(CLI::App& command, bool several_scales) {
  command_ = &command;
  const auto add = [&](const std::string& name) {
    if (std::ranges::count(names_, name)) return;
    names_.push_back(name);
    CLI::Option* const option =
        command.add_option((name == "k" ? "-k," : "") + spelt(Spelling::flags, name))
            ->group(kMethodGroup);
    if (name == "k" && several_scales) option->delimiter(',')->take_all();
  };
  command.add_option("--preset")->group(kMethodGroup);
  add("method");
  for (const ParameterInfo& parameter : common_parameters()) add(parameter.name);
  for (const MethodInfo& method : methods())
    for (const ParameterInfo& parameter : method.parameters) add(parameter.name);
  for (const ParameterInfo& parameter : merge_parameters()) add(parameter.name);
  command.footer([several_scales] { return help_on_methods(several_scales); });
}

std::optional<std::string> MethodArguments::given(const std::string& name) const {
  const CLI::Option* const option = command_->get_option_no_throw(spelt(Spelling::flags, name));
  if (!option || option->count() == 0) return std::nullopt;
  return CLI::detail::join(option->results(), ",");
}

Options MethodArguments::base() const {
  const std::optional<std::string> name = given("preset");
  return name ? preset(*name) : Options{};
}

const MethodInfo& MethodArguments::method() const {
  const std::optional<std::string> name = given("method");
  return name ? method_info(*name) : method_info(base().method);
}

std::vector<float> MethodArguments::scales() const {
  if (!given("k")) return {base().k};
  const ParameterInfo& k = *method().find("k");
  std::vector<float> scales;
  for (const std::string& text : command_->get_option("--k")->results()) {
    const Value value = eval::parse_value(text);
    k.check(value);
    const auto scale = float(std::get<double>(value));
    if (std::ranges::count(scales, scale)) throw InvalidInput("--k lists " + text + " twice");
    Options{.k = scale}.validate();
    scales.push_back(scale);
  }
  return scales;
}

Options MethodArguments::options(const NamedValues& swept) const {
  NamedValues values = swept;
  for (const std::string& name : names_) {
    const std::optional<std::string> text = given(name);
    if (!text || std::ranges::count(swept, name, &NamedValues::value_type::first)) continue;
    values.emplace_back(name, name == "k" ? double(scales().front()) : eval::parse_value(*text));
  }
  return with_values(base(), values, Spelling::flags, given("markers").has_value());
}

}  // namespace felzen::cli
