#pragma once

#include <cstddef>
#include <functional>

namespace hitlab {

/// Calls `body(begin, end)` on pieces that cover [0, count), of at least about `grain` items each, on all cores.
void parallel_for(std::size_t count, std::size_t grain, const std::function<void(std::size_t, std::size_t)>& body);

/// Calls `body(index)` for every index below `count`, on all cores. For items that each take long.
void parallel_each(std::size_t count, const std::function<void(std::size_t)>& body);

/// Runs `work` so that the parallel loops inside it use at most `threads` threads; 0 means all.
void with_threads(int threads, const std::function<void()>& work);

}  // namespace hitlab
