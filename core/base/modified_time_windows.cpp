#include "core/base/modified_time.hpp"

#include <chrono>

// This comes last, since it defines macros such as near and far.
#include <windows.h>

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

}  // namespace hitlab
