#pragma once

#include <mutex>
#include <string>
#include <thread>

#include "core/base/progress.hpp"

namespace hitlab::cli {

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
