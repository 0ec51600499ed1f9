// Workarounds for MinGW's libraries. Most replace functions that break std::filesystem, through the linker's --wrap.

#ifdef __MINGW32__

#include <cxxabi.h>

#include <cerrno>
#include <cstring>
#include <cwchar>
#include <memory>

#include "core/base/text.hpp"

// These come last, since windows.h defines macros such as near and far.
#include <dirent.h>
#include <windows.h>

namespace hitlab {

/// A folder that is being listed.
struct Listing {
    HANDLE search = nullptr;
    WIN32_FIND_DATAW found{};
    bool has_begun = false;
    _wdirent entry{};
};

/// When a thread ends, its variables are destroyed and their memory is freed, in the order in which the program first
/// registered each step. Without this, the memory would be freed first.
[[gnu::constructor(101)]] static void destroy_thread_locals_before_they_are_freed() {
    abi::__cxa_thread_atexit([](void* /*object*/) {}, nullptr, nullptr);
}

}  // namespace hitlab

using hitlab::Listing;

// NOLINTBEGIN(clang-diagnostic-reserved-identifier): the names that --wrap asks for.

/// Before version 12.3, GCC reads a narrow path by the C locale, but writes one as UTF-8; and this C library has no
/// UTF-8 locale.
extern "C" std::size_t __wrap_mbrtowc(wchar_t* unit, const char* bytes, std::size_t size, std::mbstate_t* state) {
    if (!unit || !bytes || !state || size == 0) return 0;
    // A character of four bytes is two units. The first takes three bytes, and leaves the second in the state.
    std::memcpy(unit, state, sizeof *unit);
    *state = {};
    if (*unit != 0) return 1;

    std::string_view rest(bytes, size);
    const char32_t character = hitlab::take_character(rest);
    if (character < 0x10000) {
        *unit = static_cast<wchar_t>(character);
        return character == 0 ? 0 : size - rest.size();
    }
    *unit = static_cast<wchar_t>(0xD800 + ((character - 0x10000) >> 10));
    const auto second = static_cast<wchar_t>(0xDC00 + (character & 0x3FF));
    std::memcpy(state, &second, sizeof second);
    return 3;
}

/// Given a path of 260 characters or more, MinGW's own lists the current folder.
extern "C" Listing* __wrap__wopendir(const wchar_t* folder) {
    auto listing = std::make_unique<Listing>();
    std::wstring pattern = folder;
    pattern += pattern.ends_with(L'\\') || pattern.ends_with(L'/') ? L"*" : L"\\*";
    const DWORD attributes = GetFileAttributesW(folder);
    if (attributes == INVALID_FILE_ATTRIBUTES || !(attributes & FILE_ATTRIBUTE_DIRECTORY)) {
        errno = attributes == INVALID_FILE_ATTRIBUTES ? ENOENT : ENOTDIR;
        return nullptr;
    }
    listing->search = FindFirstFileW(pattern.c_str(), &listing->found);
    if (listing->search != INVALID_HANDLE_VALUE) return listing.release();  // NOLINT(performance-no-int-to-ptr)
    // An empty drive does not even have "." and "..".
    if (GetLastError() == ERROR_FILE_NOT_FOUND) return new Listing;
    errno = EACCES;
    return nullptr;
}

extern "C" _wdirent* __wrap__wreaddir(Listing* listing) {
    if (!listing->search) return nullptr;
    if (listing->has_begun && !FindNextFileW(listing->search, &listing->found)) return nullptr;
    listing->has_begun = true;
    static_assert(sizeof listing->entry.d_name == sizeof listing->found.cFileName);
    std::memcpy(listing->entry.d_name, listing->found.cFileName, sizeof listing->entry.d_name);
    return &listing->entry;
}

extern "C" int __wrap__wclosedir(Listing* listing) {
    if (listing->search) FindClose(listing->search);
    delete listing;
    return 0;
}

// NOLINTEND(clang-diagnostic-reserved-identifier)

#endif
