#pragma once

#include <mutex>
#include <string>
#include <thread>

#include "core/base/progress.hpp"
#include "core/io/documents/scene_file.hpp"
#include "core/io/json.hpp"
#include "core/ops/doubts.hpp"
#include "core/ops/options.hpp"

namespace hitlab::cli {

using ops::above_zero;
using ops::Options;

class Command {
public:
    Command() = default;
    Command(const Command&) = delete;
    Command& operator=(const Command&) = delete;
    virtual ~Command() = default;

    /// Declares the arguments. A value that cannot be parsed is a usage error.
    virtual void declare(Options& options) = 0;
    /// Checks the options against each other. A failure is a usage error.
    [[nodiscard]] virtual Result<> check() const { return {}; }
    /// Prints results to standard output. A failure is an input error.
    virtual Result<> run() = 0;
};

using CommandPtr = std::unique_ptr<Command>;

struct CommandInfo {
    const char* name;
    CommandPtr (*make)();
    const char* summary;
};

/// The first command opens the window, and runs when no other is named.
std::span<const CommandInfo> all_commands();

/// Parses the command line, runs the command, and returns the exit code.
int run(int argc, char** argv);

void print(std::string_view text);
inline void print_json(const Json::Members& members) {
    print(Json::object(members).text() + "\n");
}
void warn(const std::vector<std::string>& warnings);

/// Loads a target, and prints its warnings.
Result<Scene> load_scene(const Path& target, const LoadOptions& options);
/// Prints the doubts about a target that is a model file, and returns them. It is for commands whose answer depends on
/// the unit and on what is up.
std::vector<ops::Doubt> warn_of_doubts(const Path& target, const Scene& scene, bool is_unit_known = false);

/// Shows a progress bar on standard error during its lifetime, if that is a terminal.
class TerminalProgress {
public:
    explicit TerminalProgress(const char* label);

    Progress* get() { return &progress_; }
    /// Shows a line above the bar until the bar is erased. The line must fit the terminal's width.
    void show(std::string_view line);

private:
    Progress progress_;
    std::mutex mutex_;
    int lines_ = 0;
    std::jthread painter_;
};

}  // namespace hitlab::cli
