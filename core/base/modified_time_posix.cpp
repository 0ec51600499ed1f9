#include "core/base/modified_time.hpp"

namespace hitlab {

FileTime modified_time(const std::filesystem::path& path) {
    std::error_code ignored;
    return last_write_time(path, ignored);
}

}  // namespace hitlab
