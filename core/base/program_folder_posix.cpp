#include "core/base/program_folder.hpp"

namespace hitlab {

std::filesystem::path program_folder() {
    std::error_code ignored;
    return std::filesystem::read_symlink("/proc/self/exe", ignored).parent_path();
}

}  // namespace hitlab
