#include "core/base/platform.hpp"

namespace hitlab {

FileTime modified_time(const std::filesystem::path& path) {
    std::error_code ignored;
    return last_write_time(path, ignored);
}

std::filesystem::path program_folder() {
    std::error_code ignored;
    return std::filesystem::read_symlink("/proc/self/exe", ignored).parent_path();
}

}  // namespace hitlab
