#pragma once

#include <cstddef>
#include <new>

namespace hitlab {

/// The size of a cache line in bytes, on the processors that we tune for.
inline constexpr std::size_t cache_line = 64;

/// Aligns a vector's items to a cache line.
template <class T>
struct LineAllocator {
    using value_type = T;

    LineAllocator() = default;
    template <class Other>
    explicit LineAllocator(const LineAllocator<Other>& /*other*/) {}

    static T* allocate(std::size_t count) {
        return static_cast<T*>(::operator new(count * sizeof(T), std::align_val_t(cache_line)));
    }
    static void deallocate(T* items, std::size_t /*count*/) { ::operator delete(items, std::align_val_t(cache_line)); }
    bool operator==(const LineAllocator&) const = default;
};

/// Hands memory that is no longer in use back to the system. Call it after freeing hundreds of megabytes in small
/// pieces, which some allocators would otherwise keep beside whatever is allocated next.
void release_free_memory();

}  // namespace hitlab
