#pragma once

#include <atomic>
#include <cstdint>
#include <deque>
#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace hitlab {

/// One finished scope. Times are seconds since the profiler started.
struct ProfileEvent {
    const char* name = "";
    int thread = 0;  ///< Threads are numbered in the order of their first scope.
    int depth = 0;   ///< How many scopes enclose it on its thread.
    double start = 0;
    double seconds = 0;
};

/// Collects the scopes of every thread. Off until enabled.
class Profiler {
public:
    static Profiler& instance();

    static void enable(bool on) { enabled_.store(on, std::memory_order_relaxed); }
    static bool enabled() { return enabled_.load(std::memory_order_relaxed); }

    /// Returns the scopes that ended since the last call, sorted by thread and start, so a parent precedes its
    /// children.
    std::vector<ProfileEvent> collect();

private:
    friend class ProfileScope;
    struct ThreadLog;

    Profiler();
    ThreadLog& log_of_this_thread();

    static inline std::atomic<bool> enabled_ = false;
    std::mutex mutex_;
    std::vector<std::shared_ptr<ThreadLog>> logs_;
    int thread_count_ = 0;
    std::uint64_t first_tick_;
    double first_second_;
};

/// Times the block that it lives in. Scopes nest. `name` must be a string literal.
class ProfileScope {
public:
    explicit ProfileScope(const char* name) : name_(name) {
        if (Profiler::enabled()) begin();
    }
    ~ProfileScope() {
        if (log_) end();
    }
    ProfileScope(const ProfileScope&) = delete;
    ProfileScope& operator=(const ProfileScope&) = delete;

private:
    void begin();
    void end();

    const char* name_;
    Profiler::ThreadLog* log_ = nullptr;
    std::uint64_t start_ = 0;
};

/// Returns the time spent in scopes called `name`.
double total_seconds(const std::vector<ProfileEvent>& events, std::string_view name);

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
