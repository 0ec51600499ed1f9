#include "core/base/program_folder.hpp"

// This comes last, since it defines macros such as near and far.
#include <windows.h>

namespace hitlab {

std::filesystem::path program_folder() {
    constexpr DWORD longest_path = 32'768;
    std::wstring path(longest_path, L'\0');
    path.resize(GetModuleFileNameW(nullptr, path.data(), longest_path));
    return std::filesystem::path(path).parent_path();
}

}  // namespace hitlab
