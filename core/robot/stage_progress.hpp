#pragma once

#include <cassert>
#include <condition_variable>
#include <mutex>
#include <thread>

#include "core/base/progress.hpp"

namespace hitlab {

/// The progress of one stage of a job, which maps to the range from `first` to `last` of the whole. Cancelling the
/// whole cancels the stage.
class StageProgress {
public:
    /// `whole` may be null.
    StageProgress(Progress* whole, double first, double last) {
        assert(first <= last);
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

    // A wait on the thread's stop token can hang in GCC 12's library, often under MinGW, so a flag is used.
    ~StageProgress() {
        const std::scoped_lock lock(mutex_);
        has_ended_ = true;
        ending_.notify_one();
    }
    StageProgress(const StageProgress&) = delete;
    StageProgress& operator=(const StageProgress&) = delete;

    Progress* get() { return &shown_; }
    /// Returns a progress for parallel searches. It is cancelled with the stage, but its reports are discarded.
    Progress* for_cancelling() { return &unseen_; }

private:
    Progress shown_, unseen_;
    std::mutex mutex_;
    std::condition_variable ending_;
    bool has_ended_ = false;
    std::jthread relay_;
};

}  // namespace hitlab
