#pragma once

#include <cstddef>
#include <functional>

namespace hitlab {

/// Calls `body(begin, end)` on all cores, for ranges that cover [0, count) and have about `grain` items or more.
void parallel_for(std::size_t count, std::size_t grain, const std::function<void(std::size_t, std::size_t)>& body);

/// Calls `body(index)` on all cores, for every index below `count`. Use it for expensive items.
void parallel_each(std::size_t count, const std::function<void(std::size_t)>& body);

/// Runs `work` so that the parallel loops inside it use at most `threads` threads; 0 means all.
void with_threads(int threads, const std::function<void()>& work);

}  // namespace hitlab
