#include <unistd.h>

#include "app/system/desktop.hpp"

namespace hitlab::desktop {

void connect_streams() {}

bool is_terminal(std::FILE* stream) {
    return isatty(fileno(stream)) != 0;
}

void show_error(const std::string& message) {
    fmt::print(stderr, "hitlab: {}\n", message);
}

std::optional<Path> ask_for_file(const FileQuestion& /*question*/, const Path& /*folder*/) {
    return std::nullopt;
}

}  // namespace hitlab::desktop
