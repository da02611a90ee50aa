#include "tools/cli/method_arguments.hpp"

#include <CLI/CLI.hpp>
#include <algorithm>

#include <felzen/error.hpp>
#include <felzen/presets.hpp>

#include "host/eval/sweep.hpp"
#include "tools/cli/help.hpp"

namespace felzen::cli {

void MethodArguments::add_to(CLI::App& command, bool with_lists) {
  command_ = &command;
  const auto add = [&](const std::string& name, bool is_number) {
    if (std::ranges::count(names_, name)) return;
    names_.push_back(name);
    CLI::Option* const option =
        command.add_option((name == "k" ? "-k," : "") + spelt(Spelling::flags, name))
            ->group(kMethodGroup);
    if (is_number && with_lists) option->delimiter(',')->take_all();
  };
  command.add_option("--preset")->group(kMethodGroup);
  add("method", false);
  for (const ParameterInfo& parameter : common_parameters())
    add(parameter.name, parameter.least < parameter.greatest);
  for (const MethodInfo& method : methods())
    for (const ParameterInfo& parameter : method.parameters)
      add(parameter.name, parameter.least < parameter.greatest);
  for (const ParameterInfo& parameter : merge_parameters())
    add(parameter.name, parameter.least < parameter.greatest);
  command.footer([with_lists] { return help_on_methods(with_lists); });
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

std::vector<std::string> MethodArguments::listed() const {
  std::vector<std::string> names = names_;
  std::erase_if(names, [&](const std::string& name) {
    return command_->get_option(spelt(Spelling::flags, name))->results().size() < 2;
  });
  return names;
}

std::vector<Variant> MethodArguments::variants(const NamedValues& swept,
                                               std::string_view left_out) const {
  NamedLists lists;
  for (const auto& [name, value] : swept) lists.push_back({name, {value}});
  for (const std::string& name : names_) {
    if (!given(name) || name == left_out ||
        std::ranges::contains(swept, name, &NamedValues::value_type::first))
      continue;
    std::vector<Value>& values = lists.emplace_back(name, std::vector<Value>()).second;
    for (const std::string& text : command_->get_option(spelt(Spelling::flags, name))->results())
      values.push_back(eval::parse_value(text));
  }
  return variants_of(base(), lists, Spelling::flags, given("markers").has_value());
}

}  // namespace felzen::cli
