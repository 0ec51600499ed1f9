#include "app/cli/command.hpp"

#include <cstdio>

namespace hitlab::cli {

void print(std::string_view text) {
    std::fwrite(text.data(), 1, text.size(), stdout);
}

void warn(const std::vector<std::string>& warnings) {
    for (const std::string& warning : warnings) fmt::print(stderr, "hitlab: warning: {}\n", warning);
}

Result<Scene> load_scene(const Path& target, const LoadOptions& options) {
    HITLAB_TRY(loaded, load_target(target, options));
    warn(loaded.warnings);
    return std::move(loaded.scene);
}

}  // namespace hitlab::cli
