#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>
#include <algorithm>
#include <csignal>
#include <thread>

#include "core/io/process.hpp"

namespace hitlab {

const char* const program_extension = "";

Result<std::optional<int>> run_program(const Path& program, std::span<const std::string> arguments, const Path& log,
                                       const std::function<bool()>& keeps_waiting) {
    std::vector<std::string> words{program.string()};
    words.insert(words.end(), arguments.begin(), arguments.end());
    std::vector<char*> pointers(words.size() + 1);
    std::ranges::transform(words, pointers.begin(), [](std::string& word) { return word.data(); });

    posix_spawn_file_actions_t streams;
    posix_spawn_file_actions_init(&streams);
    posix_spawn_file_actions_addopen(&streams, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&streams, STDOUT_FILENO, log.c_str(), O_WRONLY | O_CREAT | O_TRUNC, 0666);
    posix_spawn_file_actions_adddup2(&streams, STDOUT_FILENO, STDERR_FILENO);
    // In a group of its own, a wrapper script is killed together with the program that it runs.
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
    pid_t child = 0;
    const int error = posix_spawn(&child, program.c_str(), &streams, &attributes, pointers.data(), environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&streams);
    if (error != 0) return fail("{}: cannot run it: {}", program.string(), std::generic_category().message(error));

    int status = 0;
    while (waitpid(child, &status, WNOHANG) == 0) {
        if (!keeps_waiting()) {
            kill(-child, SIGKILL);
            waitpid(child, &status, 0);
            return std::nullopt;
        }
        std::this_thread::sleep_for(std::chrono::milliseconds(2));
    }
    constexpr int signal_codes = 128;
    return WIFEXITED(status) ? WEXITSTATUS(status) : signal_codes + WTERMSIG(status);
}

void set_variable(const char* name, const std::string& value) {
    setenv(name, value.c_str(), 1);
}

}  // namespace hitlab
