#include <algorithm>

#include "core/base/text.hpp"
#include "core/io/system.hpp"

// These come last, since windows.h defines macros such as near and far.
#include <io.h>
#include <share.h>
#include <windows.h>

// MinGW's std::filesystem takes \\server\share for a folder of the current drive, and knows no links or mapped drives.
// So whatever makes a path full, or compares two, goes to the system here.

namespace hitlab {
namespace {

/// A handle for querying a file or a folder, even if another process has it open.
class QueryHandle {
public:
    explicit QueryHandle(const Path& path)
        : handle_(CreateFileW(path.c_str(), 0, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, nullptr,
                              OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, nullptr)) {}
    ~QueryHandle() {
        if (*this) CloseHandle(handle_);
    }
    QueryHandle(const QueryHandle&) = delete;
    QueryHandle& operator=(const QueryHandle&) = delete;

    // NOLINTNEXTLINE(performance-no-int-to-ptr): the system's macro.
    explicit operator bool() const { return handle_ != INVALID_HANDLE_VALUE; }
    [[nodiscard]] HANDLE handle() const { return handle_; }

private:
    HANDLE handle_;
};

/// Returns what `fill(buffer, size)` writes. `fill` returns the length, or at least `size` if the buffer is too small,
/// or 0 on failure.
template <class Fill>
std::wstring system_text(const Fill& fill) {
    for (std::wstring text(MAX_PATH, L'\0');; text.resize(2 * text.size())) {
        const DWORD length = fill(text.data(), static_cast<DWORD>(text.size()));
        if (length < text.size()) return text.substr(0, length);
    }
}

/// Makes a path absolute and removes "..", lexically.
Path spelt_out(const Path& path) {
    const std::wstring full =
        system_text([&](wchar_t* text, DWORD size) { return GetFullPathNameW(path.c_str(), size, text, nullptr); });
    return full.empty() ? path : Path(full);
}

/// Whether a full path is that of a drive, a share or a device, and so has no folder above it.
bool is_top(const Path& full) {
    return !full.has_relative_path() || is_stream(full) ||
           (full.native().starts_with(LR"(\\)") && std::ranges::count(full.native(), L'\\') <= 3);
}

std::optional<BY_HANDLE_FILE_INFORMATION> facts_of(const Path& path) {
    if (is_stream(path)) return std::nullopt;
    const QueryHandle file(path);
    BY_HANDLE_FILE_INFORMATION facts;
    if (!file || !GetFileInformationByHandle(file.handle(), &facts)) return std::nullopt;
    return facts;
}

std::uintmax_t number_of(const BY_HANDLE_FILE_INFORMATION& facts) {
    return std::uintmax_t{facts.nFileIndexHigh} << 32 | facts.nFileIndexLow;
}

}  // namespace

const char folder_list_separator = ';';
const bool heeds_read_only = true;

File open_file(const Path& path, Access access) {
    return File(_wfopen(path.c_str(), access == Access::read ? L"rb" : L"wb"));
}

File lock_file(const Path& path) {
    return File(_wfsopen(path.c_str(), L"a", _SH_DENYRW));
}

bool sync_to_disk(std::FILE* file) {
    return _commit(_fileno(file)) == 0;
}

Result<> replace_file(const Path& source, const Path& target) {
    // A virus scanner, or an engine that imports the file, holds it for a moment after each change.
    constexpr DWORD longest_wait_ms = 512;
    for (DWORD wait_ms = 1;; wait_ms *= 2) {
        if (MoveFileExW(source.c_str(), target.c_str(), MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH)) return {};
        const DWORD error = GetLastError();
        if (error != ERROR_SHARING_VIOLATION && error != ERROR_ACCESS_DENIED)
            return fail("{}", std::system_category().message(static_cast<int>(error)));
        if (wait_ms > longest_wait_ms) return fail("another program has it open, or you may not change it");
        Sleep(wait_ms);
    }
}

bool is_stream(const Path& path) {
    // NUL and CON become \\.\NUL and \\.\CON, and pipes are below \\.\pipe.
    return spelt_out(path).native().starts_with(LR"(\\.\)");
}

std::optional<std::uintmax_t> file_number(const Path& path) {
    const auto facts = facts_of(path);
    if (!facts || facts->dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY) return std::nullopt;
    return number_of(*facts);
}

bool same_file(const Path& first, const Path& second) {
    const auto a = facts_of(first), b = facts_of(second);
    if (!a || !b || a->dwVolumeSerialNumber != b->dwVolumeSerialNumber || number_of(*a) != number_of(*b)) return false;
    // Some servers give every file the number 0.
    return number_of(*a) != 0 || real_path(first) == real_path(second);
}

// The folder gets its spelling on disk, so that c:\art and C:\Art compare equal.
Path full_path(const Path& path) {
    const Path full = spelt_out(path);
    return is_top(full) ? full : real_path(full.parent_path()) / full.filename();
}

Path real_path(const Path& path) {
    Path full = spelt_out(path);
    if (is_stream(full)) return full;
    const QueryHandle file(full);
    if (!file) return full_path(full);
    const std::wstring real =
        system_text([&](wchar_t* text, DWORD size) { return GetFinalPathNameByHandleW(file.handle(), text, size, 0); });
    if (constexpr std::wstring_view share = LR"(\\?\UNC\)"; real.starts_with(share))
        return LR"(\\)" + real.substr(share.size());
    if (constexpr std::wstring_view drive = LR"(\\?\)"; real.starts_with(drive)) return real.substr(drive.size());
    return full;
}

Path path_from(const Path& folder, std::string_view reference) {
    // A path must be Unicode here, so invalid bytes become U+FFFD, which resolve_reference() can still match.
    std::string text = replace_all(as_utf8(reference), "/", "\\");
    // As in file:///C:/arm.stl.
    if (text.size() > 2 && text[0] == '\\' && text[2] == ':') text.erase(0, 1);
    return text.starts_with(R"(\\)") ? Path(text) : folder / text;
}

std::string with_slashes(const Path& path) {
    return replace_all(path.string(), "\\", "/");
}

}  // namespace hitlab
