#pragma once

#include <functional>
#include <list>
#include <string>
#include <thread>
#include <vector>

#include "core/base/progress.hpp"
#include "core/base/result.hpp"
#include "core/base/timing.hpp"

namespace hitlab {

/// Runs background jobs. A job works on copies, and changes the document only through the function that it returns.
class Jobs {
public:
    /// Runs on the main thread once the work is done.
    using Finish = std::function<void()>;
    using Work = std::function<Result<Finish>(Progress&)>;

    struct Job {
        std::string label;
        /// Distinguishes jobs with the same label, such as the reloads of two files with the same name.
        std::string subject;
        Progress progress;
        Stopwatch clock;
        bool abandoned = false;
        /// An essential job, such as a save, cannot be abandoned or cancelled.
        bool is_essential = false;
        std::atomic<bool> done = false;
        Result<Finish> result;
        std::jthread thread;
    };

    Jobs() = default;
    ~Jobs() { abandon_all(); }
    Jobs(const Jobs&) = delete;
    Jobs& operator=(const Jobs&) = delete;

    /// Starts a job, and abandons any with the same label and subject. A cancelled job may still return a result; its
    /// error is not reported.
    Job& start(std::string label, Work work, std::string subject = {});
    /// Starts a job without abandoning any other.
    Job& start_another(std::string label, Work work) {
        return start(std::move(label), std::move(work), std::to_string(++others_));
    }
    /// Finishes the jobs that are done, and returns their errors.
    std::vector<Error> poll();
    /// Waits for every job, including those that finished jobs start.
    std::vector<Error> finish_all();
    void abandon(std::string_view label);
    void abandon_all();

    [[nodiscard]] Job* find(std::string_view label);
    /// Returns whether a job is running that does more than write files, and so may change what the window shows.
    [[nodiscard]] bool is_computing() const;
    [[nodiscard]] std::list<Job>& all() { return jobs_; }

private:
    std::list<Job> jobs_;
    std::uint64_t others_ = 0;
};

}  // namespace hitlab
