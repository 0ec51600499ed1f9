#include "core/base/parallel.hpp"

#include <algorithm>
#include <cassert>

// Debian's TBB is not built for ThreadSanitizer, and floods it with false reports.
#ifdef __SANITIZE_THREAD__
#include <thread>
#else
#include <tbb/info.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>
#endif

namespace hitlab {

#ifdef __SANITIZE_THREAD__

void parallel_for(std::size_t count, std::size_t grain, const std::function<void(std::size_t, std::size_t)>& body) {
    if (count <= grain) return body(0, count);
    const std::jthread other(body, count / 2, count);
    body(0, count / 2);
}

void with_threads(int /*threads*/, const std::function<void()>& work) {
    work();
}

#else

void parallel_for(std::size_t count, std::size_t grain, const std::function<void(std::size_t, std::size_t)>& body) {
    if (count <= grain) return body(0, count);
    // Isolated, so that a thread that waits here while it holds a lock never picks up a task that needs that lock.
    tbb::this_task_arena::isolate([&] {
        tbb::parallel_for(tbb::blocked_range<std::size_t>(0, count, grain),
                          [&](const auto& range) { body(range.begin(), range.end()); });
    });
}

void with_threads(int threads, const std::function<void()>& work) {
    if (threads <= 0) return work();
    tbb::task_arena(std::min(threads, tbb::info::default_concurrency())).execute(work);
}

#endif

void parallel_each(std::size_t count, const std::function<void(std::size_t)>& body) {
    assert(body);
    parallel_for(count, 1, [&](std::size_t begin, std::size_t end) {
        for (std::size_t index = begin; index < end; ++index) body(index);
    });
}

}  // namespace hitlab
