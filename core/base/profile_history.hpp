#pragma once

#include <deque>
#include <span>
#include <string>

#include "core/base/profiler.hpp"

namespace hitlab {

/// The scopes that ended during one frame, as Profiler::collect() orders them.
using ProfiledFrame = std::vector<ProfileEvent>;

/// The thread number of events that measure GPU work.
inline constexpr int gpu_thread = 1 << 20;

/// All calls of one scope from one chain of parents on one thread.
struct ScopeSummary {
    const char* name = "";
    int thread = 0;
    int depth = 0;
    std::size_t calls = 0;
    // Times are in seconds.
    double total = 0, median = 0, percentile_99 = 0, maximum = 0;
};

/// Returns a call tree for each thread, flattened so that a parent precedes its children.
std::vector<ScopeSummary> summarize(std::span<const ProfiledFrame> frames);

/// Returns "Main thread", "Thread 2" or "GPU". The first thread that had a scope counts as the main one.
std::string thread_name(int thread);

}  // namespace hitlab
