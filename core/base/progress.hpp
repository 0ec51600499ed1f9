#pragma once

#include <atomic>

namespace hitlab {

/// Shared between long work, which reports to it, and whoever waits, who reads it and may cancel.
class Progress {
public:
    void report(double fraction) { fraction_.store(fraction, std::memory_order_relaxed); }
    [[nodiscard]] double fraction() const { return fraction_.load(std::memory_order_relaxed); }
    void cancel() { cancelled_.store(true, std::memory_order_relaxed); }
    [[nodiscard]] bool cancelled() const { return cancelled_.load(std::memory_order_relaxed); }

private:
    std::atomic<double> fraction_ = 0;
    std::atomic<bool> cancelled_ = false;
};

/// Reports to `progress`, which may be null. False once the work should stop.
inline bool keep_going(Progress* progress, double fraction) {
    if (!progress) return true;
    progress->report(fraction);
    return !progress->cancelled();
}

}  // namespace hitlab
