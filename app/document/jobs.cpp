#include "app/document/jobs.hpp"

#include <algorithm>

#include "core/base/memory.hpp"

namespace hitlab {

void Jobs::start(std::string label, Work work) {
    abandon(label);
    Job& job = jobs_.emplace_back();
    job.label = std::move(label);
    job.thread = std::jthread([&job, work = std::move(work)]() mutable {
        try {
            job.result = work(job.progress);
        } catch (const std::bad_alloc&) {
            job.result = fail("{}: out of memory", job.label);
        } catch (const std::exception& error) {
            job.result = fail("{}: {}", job.label, error.what());
        }
        // What the work held, such as a copy of a large scene, goes now.
        work = nullptr;
        if (job.clock.seconds() > 0.2) release_free_memory();
        job.done = true;
    });
}

std::vector<Error> Jobs::poll() {
    std::vector<Error> errors;
    for (auto job = jobs_.begin(); job != jobs_.end();) {
        if (!job->done) {
            ++job;
            continue;
        }
        const Result<Finish> result = std::move(job->result);
        const bool wanted = !job->abandoned && (result || !job->progress.cancelled());
        job = jobs_.erase(job);
        if (wanted) result ? (*result)() : errors.push_back(result.error());
    }
    return errors;
}

std::vector<Error> Jobs::finish_all() {
    std::vector<Error> errors;
    while (!jobs_.empty()) {
        jobs_.front().thread.join();
        std::ranges::move(poll(), std::back_inserter(errors));
    }
    return errors;
}

void Jobs::abandon(std::string_view label) {
    if (Job* job = find(label)) {
        job->abandoned = true;
        job->progress.cancel();
    }
}

void Jobs::abandon_all() {
    for (const Job& job : jobs_) abandon(job.label);
}

Jobs::Job* Jobs::find(std::string_view label) {
    const auto found =
        std::ranges::find_if(jobs_, [&](const Job& job) { return job.label == label && !job.abandoned; });
    return found == jobs_.end() ? nullptr : &*found;
}

}  // namespace hitlab
