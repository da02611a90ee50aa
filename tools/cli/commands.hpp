// Each adds a subcommand, whose callback does the work and throws on failure.
#pragma once

namespace CLI {
class App;
}

namespace felzen::cli {

void add_segment_command(CLI::App& app);
void add_info_command(CLI::App& app);

}  // namespace felzen::cli
