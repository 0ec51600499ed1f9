// CLI11 parses the command line. It is slow to compile, so only this file includes it.

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <cstdio>

#include "app/cli/command.hpp"
#include "app/system/desktop.hpp"
#include "core/base/text.hpp"
#include "core/io/models/godot/project.hpp"
#include "core/io/process.hpp"

namespace hitlab::cli {
namespace {

constexpr int bad_input = 1;
constexpr int bad_usage = 2;

void add_options(CLI::App& app, Options& options) {
    for (const Options::Option& option : options.all()) {
        const auto take = [&options, &option](const std::vector<std::string>& values) {
            for (const std::string& value : values) {
                if (const Result<> read = options.set(option.name, value); !read)
                    throw CLI::ValidationError(option.name, read.error().message);
            }
            return true;
        };
        if (option.value_name.empty()) {
            app.add_flag_callback(
                option.name, [take] { take({""}); }, option.help);
        } else {
            CLI::Option* added = app.add_option(option.name, take, option.help)
                                     ->type_name(option.value_name)
                                     ->required(option.is_required);
            // A named option takes one value each time, or it would swallow the file that follows it.
            if (option.repeats && option.name.starts_with('-')) added->take_all();
            if (option.repeats && !option.name.starts_with('-')) added->expected(0, -1)->allow_extra_args();
        }
    }
}

std::string command_list() {
    std::string text = "Commands (hitlab COMMAND --help describes one):";
    for (const CommandInfo& command : all_commands().subspan(1))
        text += fmt::format("\n  {:<12}{}", command.name, command.summary);
    return text;
}

struct ExitStatus {
    int code = 0;
    std::string message;
};

bool opens_the_window(const CommandInfo& command) {
    return &command == all_commands().data();
}

/// Returns the command that the first argument names, and removes that argument. The default is the window.
const CommandInfo& take_command(std::vector<std::string>& arguments) {
    for (const CommandInfo& command : all_commands().subspan(1)) {
        if (arguments.empty() || arguments[0] != command.name) continue;
        arguments.erase(arguments.begin());
        return command;
    }
    return all_commands()[0];
}

ExitStatus parse_and_run(const CommandInfo& info, std::vector<std::string> arguments) {
    const bool is_window = opens_the_window(info);
    const std::string first = arguments.empty() ? "" : arguments[0];
    // A bare word that names no file is a mistyped command.
    if (std::error_code error; is_window && !first.empty() && first[0] != '-' &&
                               first.find_first_of("./\\") == std::string::npos &&
                               !std::filesystem::exists(first, error)) {
        return {bad_usage, fmt::format("\"{}\" is neither a command nor a file\n\n{}", excerpt(first), command_list())};
    }

    CLI::App app(info.summary, is_window ? "hitlab" : fmt::format("hitlab {}", info.name));
    // Otherwise Windows would parse a path that starts with a slash as an option.
    app.allow_windows_style_options(false);
    const CommandPtr command = info.make();
    Options options;
    command->declare(options);
    // Any file of any command may be a Godot scene, or refer to one.
    options.add("--godot", "FILE", "The Godot 4 that reads Godot scenes (default the variable GODOT, or the path's)",
                [](const std::string& program) {
                    set_variable(godot::program_variable, program);
                    return Result<>();
                });
    add_options(app, options);
    if (is_window) app.footer(command_list())->set_version_flag("--version", "hitlab " HITLAB_VERSION);
    try {
        std::reverse(arguments.begin(), arguments.end());
        app.parse(arguments);
    } catch (const CLI::ParseError& error) {
        if (error.get_exit_code() == 0) return {app.exit(error)};
        return {bad_usage, fmt::format("{}\nSee \"{} --help\".", error.what(), app.get_name())};
    }
    const std::vector<std::string> without_effect = options.finish();
    if (const Result<> usable = command->check(); !usable) return {bad_usage, usable.error().message};
    warn(without_effect);
    if (const Result<> done = command->run(); !done) return {bad_input, done.error().message};
    if (std::fflush(stdout) != 0 || std::ferror(stdout))
        return {bad_input, "cannot write the result to standard output"};
    return {};
}

}  // namespace

int run(int argc, char** argv) {
    desktop::connect_streams();
    std::vector<std::string> arguments(argv + 1, argv + argc);
    const CommandInfo& command = take_command(arguments);
    ExitStatus status;
    try {
        status = parse_and_run(command, std::move(arguments));
    } catch (const std::bad_alloc&) {
        status = {bad_input, "out of memory"};
    } catch (const std::exception& error) {
        status = {bad_input, error.what()};
    }
    if (status.message.empty()) return status.code;
    fmt::print(stderr, "hitlab: {}\n", as_utf8(status.message));
    // Only the window shows an alert, because one would block a script that runs a command.
    if (opens_the_window(command)) desktop::alert_if_unheard(status.message);
    return status.code;
}

}  // namespace hitlab::cli
