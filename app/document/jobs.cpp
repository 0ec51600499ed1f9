#include "app/document/jobs.hpp"

#include <algorithm>

#include "core/base/memory.hpp"

namespace hitlab {
namespace {

void abandon_job(Jobs::Job& job) {
    if (job.is_essential) return;
    job.abandoned = true;
    job.progress.cancel();
}

}  // namespace

Jobs::Job& Jobs::start(std::string label, Work work, std::string subject) {
    for (Job& other : jobs_) {
        if (other.label == label && other.subject == subject) abandon_job(other);
    }
    Job& job = jobs_.emplace_back();
    job.label = std::move(label);
    job.subject = std::move(subject);
    job.thread = std::jthread([&job, work = std::move(work)]() mutable {
        try {
            job.result = work(job.progress);
        } catch (const std::bad_alloc&) {
            job.result = fail("{}: out of memory", job.label);
        } catch (const std::exception& error) {
            job.result = fail("{}: {}", job.label, error.what());
        }
        // Free the work's captures now, as they may include a copy of a large scene.
        work = nullptr;
        if (job.clock.seconds() > 0.2) release_free_memory();
        job.done = true;
    });
    return job;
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
    for (Job& job : jobs_) {
        if (job.label == label) abandon_job(job);
    }
}

void Jobs::abandon_all() {
    for (Job& job : jobs_) abandon_job(job);
}

bool Jobs::is_computing() const {
    return !std::ranges::all_of(jobs_, &Job::is_essential);
}

Jobs::Job* Jobs::find(std::string_view label) {
    const auto found =
        std::ranges::find_if(jobs_, [&](const Job& job) { return job.label == label && !job.abandoned; });
    return found == jobs_.end() ? nullptr : &*found;
}

}  // namespace hitlab
