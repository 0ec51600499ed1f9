#pragma once

#include <thread>

#include "core/base/progress.hpp"

namespace hitlab::cli {

/// While it lives, it shows how far some work is on standard error, if that is a terminal.
class TerminalProgress {
public:
    explicit TerminalProgress(const char* label);

    Progress* get() { return &progress_; }

private:
    Progress progress_;
    std::jthread painter_;
};

}  // namespace hitlab::cli
