#include "core/io/files.hpp"

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <random>

#include "core/base/limits.hpp"
#include "core/base/text.hpp"
#include "core/io/system.hpp"

namespace hitlab {
namespace {

namespace fs = std::filesystem;

std::string last_system_error() {
    return std::generic_category().message(errno);
}

std::string from_wide(std::string_view bytes, std::size_t width, bool big_endian) {
    const auto unit = [&](std::size_t at) {
        char32_t value = 0;
        for (std::size_t i = 0; i < width; ++i)
            value = value << 8 | static_cast<unsigned char>(bytes[at + (big_endian ? i : width - 1 - i)]);
        return value;
    };
    std::string text;
    text.reserve(bytes.size() / width);
    for (std::size_t at = 0; at + width <= bytes.size(); at += width) {
        char32_t character = unit(at);
        if (character >> 10 == 0x36 && at + 2 * width <= bytes.size() && unit(at + width) >> 10 == 0x37) {
            at += width;
            character = 0x10000 + ((character & 0x3FF) << 10 | (unit(at) & 0x3FF));
        }
        append_utf8(text, character > 0x10FFFF ? U'?' : character);
    }
    return text;
}

Result<> write_through(const Path& path, const std::string& bytes, bool to_disk) {
    const File file = open_file(path, Access::write);
    const bool written = file && std::fwrite(bytes.data(), 1, bytes.size(), file.get()) == bytes.size() &&
                         std::fflush(file.get()) == 0 && (!to_disk || sync_to_disk(file.get()));
    if (!written) return fail("{}", last_system_error());
    return {};
}

/// A file that is written under a temporary name, and removed again unless it is moved into place.
class PendingFile {
public:
    PendingFile() = default;
    PendingFile(const PendingFile&) = delete;
    PendingFile& operator=(const PendingFile&) = delete;
    ~PendingFile() {
        std::error_code ignored;
        if (!temporary_.empty()) fs::remove(temporary_, ignored);
    }

    Result<> write(const OutputFile& file) {
        std::error_code error;
        const fs::file_status old = fs::status(file.path, error);
        if (fs::is_directory(old)) return fail("it is a folder");
        if (is_stream(file.path)) return write_through(file.path, file.bytes, false);
        if (heeds_read_only && fs::exists(old) && (old.permissions() & fs::perms::owner_write) == fs::perms::none)
            return fail("it is read-only");
        target_ = fs::exists(old) ? real_path(file.path) : file.path;
        temporary_ = target_.parent_path() / fmt::format(".hitlab-{:08x}.tmp", std::random_device()());
        HITLAB_CHECK(write_through(temporary_, file.bytes, true));
        if (fs::exists(old)) fs::permissions(temporary_, old.permissions(), error);
        return {};
    }

    Result<> commit() {
        if (temporary_.empty()) return {};
        HITLAB_CHECK(replace_file(temporary_, target_));
        temporary_.clear();
        return {};
    }

private:
    Path target_, temporary_;
};

}  // namespace

Result<std::string> read_bytes(const Path& path) {
    std::error_code error;
    if (fs::is_directory(path, error)) return fail("{}: it is a folder, not a file", path.string());
    const File file = open_file(path, Access::read);
    if (!file) return fail("{}: cannot open it: {}", path.string(), last_system_error());

    // A pipe has no size, and is read in growing steps.
    const std::uintmax_t size = fs::file_size(path, error);
    std::string bytes;
    for (std::size_t filled = 0, wanted = error ? 1 << 16 : size + 1; wanted <= limits::file_bytes + 1; wanted *= 2) {
        bytes.resize(wanted);
        filled += std::fread(bytes.data() + filled, 1, wanted - filled, file.get());
        if (std::ferror(file.get())) return fail("{}: cannot read it: {}", path.string(), last_system_error());
        if (filled == wanted) continue;
        bytes.resize(filled);
        return bytes;
    }
    return fail("{}: the file is larger than the limit of {} GB", path.string(), limits::file_bytes >> 30);
}

std::string decode_text(std::string bytes) {
    using namespace std::string_view_literals;
    const auto zero = [&](std::size_t i) { return bytes.size() >= 4 && bytes[i] == 0; };
    if (bytes.starts_with("\xFF\xFE\0\0"sv) || bytes.starts_with("\0\0\xFE\xFF"sv)) {
        bytes = from_wide(bytes, 4, bytes[0] == 0);
    } else if (bytes.starts_with("\xFF\xFE") || (!zero(0) && zero(1) && !zero(2) && zero(3))) {
        bytes = from_wide(bytes, 2, false);
    } else if (bytes.starts_with("\xFE\xFF") || (zero(0) && !zero(1) && zero(2) && !zero(3))) {
        bytes = from_wide(bytes, 2, true);
    }
    std::size_t marks = 0;
    while (std::string_view(bytes).substr(marks).starts_with("\xEF\xBB\xBF")) marks += 3;
    bytes.erase(0, marks);
    return bytes;
}

Result<> write_files(const std::vector<OutputFile>& files) {
    std::vector<PendingFile> pending(files.size());
    for (const bool committing : {false, true}) {
        for (std::size_t i = 0; i < files.size(); ++i) {
            const Result<> done = committing ? pending[i].commit() : pending[i].write(files[i]);
            if (!done) return fail("{}: cannot write it: {}", files[i].path.string(), done.error().message);
        }
    }
    return {};
}

std::string extension_of(const Path& path) {
    return lower_case(path.extension().string());
}

std::string as_file_name(std::string_view text) {
    std::string name(text);
    const auto is_forbidden = [](unsigned char c) { return c < ' ' || std::strchr(R"(\/:*?"<>|)", c) != nullptr; };
    std::ranges::replace_if(name, is_forbidden, '_');
    const std::string stem = lower_case(name.substr(0, name.find('.')));
    const bool is_port =
        stem.size() == 4 && (stem.starts_with("com") || stem.starts_with("lpt")) && stem[3] >= '0' && stem[3] <= '9';
    if (is_port || stem == "aux" || stem == "con" || stem == "nul" || stem == "prn") name.insert(stem.size(), "_");
    return name;
}

std::string reference_to(const Path& path, const Path& folder) {
    // A path that shares only the root with the folder is more likely to stay put than to move along with it.
    const auto top = [](const Path& full) {
        // On a network, that is the share below the server.
        const std::ptrdiff_t steps = with_slashes(full).starts_with("//") ? 2 : 1;
        const Path below = full.relative_path();
        Path path_to_top = full.root_path();
        for (auto step = below.begin(); step != below.end() && std::distance(below.begin(), step) < steps; ++step)
            path_to_top /= *step;
        return path_to_top;
    };
    return with_slashes(top(path) == top(folder) ? path.lexically_relative(folder) : path);
}

Path resolve_reference(const Path& folder, std::string_view reference) {
    std::error_code error;
    Path as_written = path_from(folder, reference);
    if (fs::exists(as_written, error)) return as_written;
    // Our files are UTF-8, also where they refer to one whose name is Latin-1.
    const auto folded = [](const Path& name) { return lower_case(as_utf8(name.string())); };
    Path found = folder;
    for (const Path& step : path_from({}, replace_all(std::string(reference), "\\", "/"))) {
        Path next = found / step;
        for (fs::directory_iterator entry(found.empty() ? "." : found, error);
             !fs::exists(next, error) && entry != fs::directory_iterator(); entry.increment(error)) {
            if (folded(entry->path().filename()) == folded(step)) next = found / entry->path().filename();
        }
        found = next;
    }
    return fs::exists(found, error) ? found : as_written;
}

}  // namespace hitlab
