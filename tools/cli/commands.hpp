// Each adds a subcommand, whose callback does the work and throws on failure.
#pragma once

namespace CLI {
class App;
}

namespace felzen::cli {

inline constexpr int kUsageStatus = 2;
/// What shells report for a process that Ctrl-C ended.
inline constexpr int kInterruptedStatus = 130;

void add_segment_command(CLI::App& app);
void add_video_command(CLI::App& app);
void add_batch_command(CLI::App& app);
void add_propose_command(CLI::App& app);
void add_bench_command(CLI::App& app);
void add_eval_command(CLI::App& app);
void add_info_command(CLI::App& app);

}  // namespace felzen::cli
