#include "app/cli/command.hpp"

namespace hitlab::cli {

// Each is defined in the file of its name.
CommandPtr window_command();
CommandPtr info_command();
CommandPtr cast_command();
CommandPtr screenshot_command();

std::vector<CommandPtr> all_commands() {
    std::vector<CommandPtr> commands;
    for (const auto make : {window_command, info_command, cast_command, screenshot_command}) commands.push_back(make());
    return commands;
}

}  // namespace hitlab::cli
