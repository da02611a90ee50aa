#include <CLI/CLI.hpp>
#include <algorithm>
#include <csignal>
#include <cstdio>
#include <filesystem>
#include <iostream>
#include <span>
#include <sstream>

#include <felzen/device.hpp>

#include "host/io/file_error.hpp"
#include "host/jobs/memory.hpp"
#include "host/media/input_name.hpp"
#include "tools/cli/commands.hpp"
#include "tools/cli/help.hpp"

namespace {

// A file named "-old.png" would be read as the option -o. Reversed, as CLI11 takes them.
std::vector<std::string> arguments_for(const CLI::App& app, std::span<char*> given) {
  std::vector<std::string> arguments(given.rbegin(), given.rend());
  for (std::string& argument : arguments) {
    std::error_code ignored;
    if (argument.size() < 3 || argument[0] != '-' || !std::filesystem::exists(argument, ignored))
      continue;
    const auto knows_it = [&](const CLI::App* command) {
      return command->get_option_no_throw(argument) != nullptr;
    };
    if (app.get_subcommands(knows_it).empty()) argument.insert(0, "./");
  }
  return arguments;
}

// CLI11 would read "--page 010" as octal.
void read_integers_as_decimal(CLI::App& app) {
  const auto without_leading_zeros = [](std::string text) {
    while (text.size() > 1 && text[0] == '0') text.erase(0, 1);
    return text;
  };
  for (CLI::App* command : app.get_subcommands({}))
    for (CLI::Option* option : command->get_options())
      if (option->get_type_name().starts_with("INT")) option->transform(without_leading_zeros);
}

// Messages repeat arguments, and a URL among them may hold a password or a token.
std::string hiding_secrets(std::string message, std::span<char*> arguments) {
  std::vector<std::string> urls;
  for (std::string argument : arguments) {
    if (argument.starts_with("--")) argument.erase(0, argument.find('=') + 1);
    if (felzen::media::is_url(argument)) urls.push_back(argument);
  }
  // One may be the start of another.
  std::ranges::sort(urls, std::greater{}, &std::string::size);
  for (const std::string& url : urls) {
    const std::string shown = felzen::media::without_secrets(url);
    for (std::size_t at = 0; (at = message.find(url, at)) != std::string::npos; at += shown.size())
      message.replace(at, url.size(), shown);
  }
  return message;
}

}  // namespace

int main(int argc, char** argv) {
  namespace cli = felzen::cli;
  // Writes then fail with an error that can be reported, instead of ending the process.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  felzen::jobs::economise_address_space();

  CLI::App app("Exact Felzenszwalb-Huttenlocher image segmentation on GPU and CPU", "felzen");
  cli::set_help_format(app);
  app.set_version_flag("--version", "felzen " + std::string(felzen::version()));
  app.require_subcommand(1);
  app.option_defaults()->always_capture_default();
  cli::add_segment_command(app);
  cli::add_video_command(app);
  cli::add_batch_command(app);
  cli::add_propose_command(app);
  cli::add_bench_command(app);
  cli::add_eval_command(app);
  cli::add_info_command(app);
  read_integers_as_decimal(app);
  if (argc == 1) {
    std::cerr << app.help();
    return cli::kUsageStatus;
  }
  const std::span<char*> arguments(argv + 1, argv + argc);
  try {
    app.parse(arguments_for(app, arguments));
    if (std::fflush(stdout) != 0 || std::ferror(stdout))
      throw felzen::io::FileError("standard output", felzen::io::system_cause());
    return 0;
  } catch (const CLI::RuntimeError& failure) {  // The command has said why.
    return failure.get_exit_code();
  } catch (const CLI::ParseError& error) {
    std::ostringstream complaint;
    const int status = app.exit(error, std::cout, complaint);
    std::cerr << hiding_secrets(complaint.str(), arguments);
    return status == 0 ? 0 : cli::kUsageStatus;
  } catch (const felzen::InvalidInput& error) {  // A file's faults come as `FileError`.
    std::cerr << "felzen: " << hiding_secrets(error.what(), arguments) << '\n';
    return cli::kUsageStatus;
  } catch (const std::bad_alloc&) {
    std::cerr << "felzen: out of memory\n";
  } catch (const std::exception& error) {
    std::cerr << "felzen: " << hiding_secrets(error.what(), arguments) << '\n';
  }
  return 1;
}
