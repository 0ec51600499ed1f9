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
        relay_ = std::jthread([=, this](const std::stop_token& stop) {
            std::mutex mutex;
            std::unique_lock lock(mutex);
            std::condition_variable_any pause;
            while (keep_going(whole, first + (last - first) * shown_.fraction())) {
                if (pause.wait_for(lock, stop, std::chrono::milliseconds(20), [&] { return stop.stop_requested(); }))
                    return;
            }
            shown_.cancel();
            unseen_.cancel();
        });
    }

    Progress* get() { return &shown_; }
    /// For searches that run side by side: it is cancelled too, but what they report to it goes nowhere.
    Progress* for_cancelling() { return &unseen_; }

private:
    Progress shown_, unseen_;
    std::jthread relay_;
};

}  // namespace hitlab
