#include "app/cli/command.hpp"

namespace hitlab::cli {

CommandPtr window_command();
CommandPtr info_command();
CommandPtr cast_command();
CommandPtr throw_command();
CommandPtr aim_command();
CommandPtr walk_command();
CommandPtr check_command();
CommandPtr measure_command();
CommandPtr girth_command();
CommandPtr fit_command();
CommandPtr score_command();
CommandPtr compare_command();
CommandPtr hitboxes_command();
CommandPtr export_command();
CommandPtr robot_command();
CommandPtr screenshot_command();
CommandPtr draw_calls_command();
CommandPtr experiment_command();

std::vector<CommandPtr> all_commands() {
    std::vector<CommandPtr> commands;
    for (const auto make :
         {window_command, info_command, cast_command, throw_command, aim_command, walk_command, check_command,
          measure_command, girth_command, fit_command, score_command, compare_command, hitboxes_command, export_command,
          robot_command, screenshot_command, draw_calls_command, experiment_command})
        commands.push_back(make());
    return commands;
}

}  // namespace hitlab::cli
