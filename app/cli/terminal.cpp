#include "app/cli/terminal.hpp"

#include <string>

#include <fmt/core.h>

#include <cstdio>

#include "app/system/desktop.hpp"

namespace hitlab::cli {

TerminalProgress::TerminalProgress(const char* label) {
    if (!desktop::is_terminal(stderr)) return;
    painter_ = std::jthread([this, label](const std::stop_token& stop) {
        for (; !stop.stop_requested(); std::this_thread::sleep_for(std::chrono::milliseconds(50))) {
            const std::scoped_lock lock(mutex_);
            fmt::print(stderr, "\r{} [{:<30}] {:3.0f}%", label,
                       std::string(static_cast<std::size_t>(30 * progress_.fraction()), '#'),
                       100 * progress_.fraction());
        }
        fmt::print(stderr, "\r{:60}\r", "");
        // Move the cursor up over the extra lines, and erase them.
        if (lines_ > 0) fmt::print(stderr, "\x1b[{}A\x1b[J", lines_);
    });
}

void TerminalProgress::show(std::string_view line) {
    if (!painter_.joinable()) return;
    const std::scoped_lock lock(mutex_);
    fmt::print(stderr, "\r{:60}\n", line);
    ++lines_;
}

}  // namespace hitlab::cli
