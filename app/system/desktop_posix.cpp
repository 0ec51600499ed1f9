#include <unistd.h>

#include "app/system/desktop.hpp"

namespace hitlab::desktop {

void connect_streams() {}

void leave_console() {}

bool is_terminal(std::FILE* stream) {
    return isatty(fileno(stream)) != 0;
}

void alert_if_unheard(const std::string& /*message*/) {}

std::optional<Path> ask_for_file(const FileQuestion& /*question*/, const Path& /*folder*/) {
    return std::nullopt;
}

}  // namespace hitlab::desktop
