#pragma once

#include "app/cli/command.hpp"

namespace hitlab::cli {

/// --clip and --at, which pose the characters of a target.
class ClipOptions {
public:
    void declare(Options& options);
    [[nodiscard]] Result<> check() const;
    /// Gives the clip to every object whose model has it. Fails if none has.
    Result<> apply_to(Scene& scene) const;

private:
    std::optional<std::string> clip_;
    std::optional<double> seconds_;
};

}  // namespace hitlab::cli
