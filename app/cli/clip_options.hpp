#pragma once

#include "app/cli/command.hpp"

namespace hitlab::cli {

/// The options --clip and --at, which pose the characters of a target.
class ClipOptions {
public:
    /// `time_option` renames --at for a command that already uses that name.
    void declare(Options& options, const char* time_option = "--at");
    [[nodiscard]] Result<> check() const;
    /// Gives the clip to every object whose model has it. Fails if none has.
    Result<> apply_to(Scene& scene) const;
    [[nodiscard]] Result<Scene> load_posed(const Path& target, const LoadOptions& options) const;

private:
    std::optional<std::string> clip_;
    std::optional<double> seconds_;
    const char* time_option_ = "";
};

}  // namespace hitlab::cli
