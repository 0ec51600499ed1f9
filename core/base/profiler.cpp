#include "core/base/profiler.hpp"

#include <algorithm>
#include <chrono>
#include <tuple>

#if defined(__x86_64__) && defined(__GNUC__)
#define HITLAB_CYCLE_COUNTER
#endif

namespace hitlab {
namespace {

double clock_seconds() {
    return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

/// Reads the cheapest monotonic counter. collect() calibrates it against the clock.
std::uint64_t ticks() {
#ifdef HITLAB_CYCLE_COUNTER
    return __builtin_ia32_rdtsc();
#else
    return std::chrono::steady_clock::now().time_since_epoch().count();
#endif
}

}  // namespace

/// A lock-free ring buffer that its thread fills and collect() empties. A full buffer drops new scopes.
struct Profiler::ThreadLog {
    struct Entry {
        const char* name;
        std::uint64_t start, end;
        int depth;
    };
    static constexpr std::size_t capacity = 1 << 14;

    std::vector<Entry> ring{capacity};
    std::atomic<std::size_t> written = 0, read = 0;
    int thread = 0;
    int depth = 0;
};

Profiler::Profiler() : first_tick_(ticks()), first_second_(clock_seconds()) {}

Profiler& Profiler::instance() {
    static Profiler profiler;
    return profiler;
}

Profiler::ThreadLog& Profiler::log_of_this_thread() {
    thread_local std::shared_ptr<ThreadLog> log;
    if (!log) {
        log = std::make_shared<ThreadLog>();
        const std::scoped_lock lock(mutex_);
        log->thread = thread_count_++;
        logs_.push_back(log);
    }
    return *log;
}

std::vector<ProfileEvent> Profiler::collect() {
    const std::scoped_lock lock(mutex_);
    const double tick = (clock_seconds() - first_second_) / static_cast<double>(ticks() - first_tick_ + 1);
    std::vector<ProfileEvent> events;
    for (auto& log : logs_) {
        const bool thread_ended = log.use_count() == 1;
        const std::size_t written = log->written.load(std::memory_order_acquire);
        for (std::size_t i = log->read; i < written; ++i) {
            const auto& entry = log->ring[i % ThreadLog::capacity];
            events.push_back({entry.name, log->thread, entry.depth,
                              static_cast<double>(entry.start - first_tick_) * tick,
                              static_cast<double>(entry.end - entry.start) * tick});
        }
        log->read.store(written, std::memory_order_release);
        if (thread_ended) log.reset();
    }
    std::erase(logs_, nullptr);
    std::ranges::sort(events, {}, [](const ProfileEvent& e) { return std::tuple(e.thread, e.start, e.depth); });
    return events;
}

void ProfileScope::begin() {
    log_ = &Profiler::instance().log_of_this_thread();
    ++log_->depth;
    start_ = ticks();
}

void ProfileScope::end() {
    const std::uint64_t now = ticks();
    --log_->depth;
    const std::size_t index = log_->written.load(std::memory_order_relaxed);
    if (index - log_->read.load(std::memory_order_acquire) == Profiler::ThreadLog::capacity) return;
    log_->ring[index % Profiler::ThreadLog::capacity] = {name_, start_, now, log_->depth};
    log_->written.store(index + 1, std::memory_order_release);
}

double total_seconds(const std::vector<ProfileEvent>& events, std::string_view name) {
    double total = 0;
    for (const ProfileEvent& event : events) {
        if (event.name == name) total += event.seconds;
    }
    return total;
}

}  // namespace hitlab
