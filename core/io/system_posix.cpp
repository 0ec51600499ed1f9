#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/io/system.hpp"

namespace hitlab {

const char folder_list_separator = ':';
const bool heeds_read_only = false;

File open_file(const Path& path, Access access) {
    return File(std::fopen(path.c_str(), access == Access::read ? "rb" : "wb"));
}

File lock_file(const Path& path) {
    // With "e", a program that we start does not inherit the lock.
    File file(std::fopen(path.c_str(), "ae"));
    if (file && flock(fileno(file.get()), LOCK_EX | LOCK_NB) != 0) file.reset();
    return file;
}

bool sync_to_disk(std::FILE* file) {
    return fsync(fileno(file)) == 0;
}

Result<> replace_file(const Path& source, const Path& target) {
    std::error_code error;
    rename(source, target, error);
    if (error) return fail("{}", error.message());
    return {};
}

bool is_stream(const Path& path) {
    std::error_code ignored;
    return is_other(path, ignored);
}

std::optional<std::uintmax_t> file_number(const Path& path) {
    struct stat status {};
    if (stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return std::nullopt;
    return status.st_ino;
}

bool same_file(const Path& first, const Path& second) {
    std::error_code ignored;
    return equivalent(first, second, ignored);
}

Path full_path(const Path& path) {
    std::error_code error;
    const Path full = std::filesystem::absolute(path, error);
    // Resolving ".." lexically goes wrong after a symbolic link.
    const Path folder = weakly_canonical(full.parent_path(), error);
    return error ? full.lexically_normal() : (folder / full.filename()).lexically_normal();
}

Path real_path(const Path& path) {
    std::error_code error;
    const Path full = full_path(path);
    const Path real = weakly_canonical(full, error);
    return error ? full : real;
}

Path path_from(const Path& folder, std::string_view reference) {
    return folder / reference;
}

std::string with_slashes(const Path& path) {
    return path.generic_string();
}

}  // namespace hitlab
