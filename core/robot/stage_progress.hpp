#pragma once

#include <condition_variable>
#include <mutex>
#include <thread>

#include "core/base/progress.hpp"

namespace hitlab {

/// The progress of one stage of some work, which is the stretch of the whole from `first` to `last`. Cancelling the
/// whole cancels it.
class StageProgress {
public:
    /// `whole` may be null.
    StageProgress(Progress* whole, double first, double last) {
        if (!whole) return;
        if (whole->cancelled()) shown_.cancel();
        relay_ = std::jthread([=, this] {
            std::unique_lock lock(mutex_);
            while (keep_going(whole, first + (last - first) * shown_.fraction())) {
                if (ending_.wait_for(lock, std::chrono::milliseconds(20), [this] { return has_ended_; })) return;
            }
            shown_.cancel();
            unseen_.cancel();
        });
    }

    // Not by the thread's stop token: a wait on one can hang for good in GCC 12's library, and often does under MinGW.
    ~StageProgress() {
        const std::scoped_lock lock(mutex_);
        has_ended_ = true;
        ending_.notify_one();
    }
    StageProgress(const StageProgress&) = delete;
    StageProgress& operator=(const StageProgress&) = delete;

    Progress* get() { return &shown_; }
    /// For searches that run side by side: it is cancelled too, but what they report to it goes nowhere.
    Progress* for_cancelling() { return &unseen_; }

private:
    Progress shown_, unseen_;
    std::mutex mutex_;
    std::condition_variable ending_;
    bool has_ended_ = false;
    std::jthread relay_;
};

}  // namespace hitlab
