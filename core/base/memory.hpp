#pragma once

namespace hitlab {

/// Hands memory that is no longer in use back to the system. Call it after freeing hundreds of megabytes in small
/// pieces, which some allocators would otherwise keep beside whatever is allocated next.
void release_free_memory();

}  // namespace hitlab
