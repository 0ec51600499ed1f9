#pragma once

#include <atomic>

namespace hitlab {

/// A long task reports its progress here. Another thread reads it, and may cancel the task.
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

/// Reports to `progress`, which may be null. Returns false once the task is cancelled.
inline bool keep_going(Progress* progress, double fraction) {
    if (!progress) return true;
    progress->report(fraction);
    return !progress->cancelled();
}

}  // namespace hitlab
