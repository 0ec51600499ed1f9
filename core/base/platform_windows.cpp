#include <windows.h>
#include <chrono>

#include "core/base/platform.hpp"

// This comes last, since it defines macros such as near and far.

namespace hitlab {

FileTime modified_time(const std::filesystem::path& path) {
    WIN32_FILE_ATTRIBUTE_DATA facts;
    if (!GetFileAttributesExW(path.c_str(), GetFileExInfoStandard, &facts)) return FileTime::min();
    using namespace std::chrono;
    const FILETIME written = facts.ftLastWriteTime;
    const duration<std::int64_t, std::ratio<1, 10'000'000>> since_1601(std::int64_t{written.dwHighDateTime} << 32 |
                                                                       written.dwLowDateTime);
    return file_clock::from_sys(sys_days(year(1601) / January / 1) + since_1601);
}

// This comes last, since it defines macros such as near and far.

std::filesystem::path program_folder() {
    constexpr DWORD longest_path = 32'768;
    std::wstring path(longest_path, L'\0');
    path.resize(GetModuleFileNameW(nullptr, path.data(), longest_path));
    return std::filesystem::path(path).parent_path();
}

}  // namespace hitlab
