#pragma once

#include <mutex>
#include <string>
#include <thread>

#include "core/base/progress.hpp"

namespace hitlab::cli {

/// While it lives, it shows how far some work is on standard error, if that is a terminal.
class TerminalProgress {
public:
    explicit TerminalProgress(const char* label);

    Progress* get() { return &progress_; }
    /// Shows a line above the bar, for as long as that lasts. It must fit the terminal's width.
    void show(std::string_view line);

private:
    Progress progress_;
    std::mutex mutex_;
    int lines_ = 0;
    std::jthread painter_;
};

}  // namespace hitlab::cli
