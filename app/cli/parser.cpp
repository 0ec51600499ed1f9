#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <cstdio>

#include "app/cli/command.hpp"
#include "app/system/desktop.hpp"
#include "core/base/text.hpp"

namespace hitlab::cli {
namespace {

constexpr int bad_input = 1;
constexpr int bad_usage = 2;

void add_options(CLI::App& app, const Options& options) {
    for (const Options::Option& option : options.all()) {
        const auto take = [option](const std::vector<std::string>& values) {
            for (const std::string& value : values) {
                if (const Result<> read = option.parse(value); !read)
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

void warn_of_ignored(const CLI::App& app, const Options& options) {
    for (const auto& [names, when, applies] : options.all_ignored()) {
        for (const std::string& name : names) {
            if (app.count(name) > 0 && applies()) warn({fmt::format("{} has no effect {}", name, when)});
        }
    }
}

std::string command_list(const std::vector<CommandPtr>& commands) {
    std::string text = "Commands (hitlab COMMAND --help describes one):";
    for (const CommandPtr& command : std::span(commands).subspan(1))
        text += fmt::format("\n  {:<12}{}", command->name(), command->summary());
    return text;
}

int complain(int code, const std::string& message) {
    desktop::show_error(message);
    return code;
}

int parse_and_run(std::vector<std::string> arguments) {
    const std::vector<CommandPtr> commands = all_commands();
    const std::string first = arguments.empty() ? "" : arguments[0];
    const auto named = std::find_if(commands.begin() + 1, commands.end(),
                                    [&](const CommandPtr& command) { return first == command->name(); });
    const bool is_window = named == commands.end();
    Command& command = is_window ? *commands[0] : **named;
    if (!is_window) arguments.erase(arguments.begin());
    // A bare word that names no file is a mistyped command.
    if (std::error_code error; is_window && !first.empty() && first[0] != '-' &&
                               first.find_first_of("./\\") == std::string::npos &&
                               !std::filesystem::exists(first, error)) {
        return complain(bad_usage, fmt::format("\"{}\" is neither a command nor a file\n\n{}", excerpt(first),
                                               command_list(commands)));
    }

    CLI::App app(command.summary(), is_window ? "hitlab" : fmt::format("hitlab {}", command.name()));
    // Or on Windows, a path that starts with a slash would be taken for an option.
    app.allow_windows_style_options(false);
    Options options;
    command.declare(options);
    add_options(app, options);
    if (is_window) app.footer(command_list(commands))->set_version_flag("--version", "hitlab " HITLAB_VERSION);
    try {
        std::reverse(arguments.begin(), arguments.end());
        app.parse(arguments);
    } catch (const CLI::ParseError& error) {
        if (error.get_exit_code() == 0) return app.exit(error);
        return complain(bad_usage, fmt::format("{}\nSee \"{} --help\".", error.what(), app.get_name()));
    }
    if (const Result<> usable = command.check(); !usable) return complain(bad_usage, usable.error().message);
    warn_of_ignored(app, options);
    if (const Result<> done = command.run(); !done) return complain(bad_input, done.error().message);
    if (std::fflush(stdout) != 0 || std::ferror(stdout))
        return complain(bad_input, "cannot write the result to standard output");
    return 0;
}

}  // namespace

int run(int argc, char** argv) {
    desktop::connect_streams();
    try {
        return parse_and_run({argv + 1, argv + argc});
    } catch (const std::bad_alloc&) {
        return complain(bad_input, "out of memory");
    } catch (const std::exception& error) {
        return complain(bad_input, error.what());
    }
}

}  // namespace hitlab::cli
