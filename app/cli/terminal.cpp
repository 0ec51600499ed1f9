#include "app/cli/terminal.hpp"

#include <string>

#include <fmt/core.h>

#include <cstdio>

#ifdef _WIN32
#include <io.h>
#else
#include <unistd.h>
#endif

namespace hitlab::cli {

TerminalProgress::TerminalProgress(const char* label) {
    if (!isatty(fileno(stderr))) return;
    painter_ = std::jthread([this, label](const std::stop_token& stop) {
        for (; !stop.stop_requested(); std::this_thread::sleep_for(std::chrono::milliseconds(50))) {
            fmt::print(stderr, "\r{} [{:<30}] {:3.0f}%", label,
                       std::string(static_cast<std::size_t>(30 * progress_.fraction()), '#'),
                       100 * progress_.fraction());
        }
        fmt::print(stderr, "\r{:60}\r", "");
    });
}

}  // namespace hitlab::cli
