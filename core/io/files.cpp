#include "core/io/files.hpp"

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <random>

#include "core/base/limits.hpp"
#include "core/base/platform.hpp"
#include "core/io/system.hpp"

namespace hitlab {
namespace {

namespace fs = std::filesystem;

std::string last_system_error() {
    return std::generic_category().message(errno);
}

/// Returns a file name in lower case, with each run of non-ASCII bytes as one 0x80.
std::string ascii_outline(std::string_view name) {
    std::string outline;
    for (const char c : lower_case(name)) {
        const char kept = static_cast<unsigned char>(c) < 0x80 ? c : '\x80';
        if (kept != '\x80' || !outline.ends_with(kept)) outline += kept;
    }
    return outline;
}

/// Returns the entry of a folder that has a name in any letter case, or else `folder / name`.
///
/// A name in a legacy code page, on disk or in a file, has characters that we cannot decode. They match any non-ASCII
/// characters, provided that only one entry matches.
Path find_entry(const Path& folder, const Path& name) {
    std::error_code error;
    if (fs::exists(folder / name, error)) return folder / name;
    const auto is_lossy = [](const std::string& text) { return as_utf8(text).find("\uFFFD") != std::string::npos; };
    const std::string wanted = lower_case(name.string());
    std::vector<Path> similar;
    for (fs::directory_iterator entry(folder.empty() ? "." : folder, error); entry != fs::directory_iterator();
         entry.increment(error)) {
        const Path found = entry->path().filename();
        const std::string text = lower_case(found.string());
        if (text == wanted) return folder / found;
        if (ascii_outline(text) == ascii_outline(wanted) && (is_lossy(text) || is_lossy(wanted)))
            similar.push_back(found);
    }
    return folder / (similar.size() == 1 ? similar[0] : name);
}

Result<> write_through(const Path& path, const std::string& bytes, bool to_disk) {
    const File file = open_file(path, Access::write);
    const bool written = file && std::fwrite(bytes.data(), 1, bytes.size(), file.get()) == bytes.size() &&
                         std::fflush(file.get()) == 0 && (!to_disk || sync_to_disk(file.get()));
    if (!written) return fail("{}", last_system_error());
    return {};
}

std::string temporary_name(std::uint32_t number) {
    return fmt::format(".hitlab-{:08x}.tmp", number);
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
        assert(temporary_.empty());
        std::error_code error;
        const fs::file_status old = fs::status(file.path, error);
        if (fs::is_directory(old)) return fail("it is a folder");
        if (is_stream(file.path)) return write_through(file.path, file.bytes, false);
        if (heeds_read_only && fs::exists(old) && (old.permissions() & fs::perms::owner_write) == fs::perms::none)
            return fail("it is read-only");
        target_ = fs::exists(old) ? real_path(file.path) : file.path;
        temporary_ = target_.parent_path() / temporary_name(std::random_device()());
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

void remove_stale_temporaries(const Path& folder) {
    // A younger one may belong to a run that is still writing.
    const auto stale_before = fs::file_time_type::clock::now() - std::chrono::minutes(1);
    std::error_code error, ignored;
    for (fs::directory_iterator entry(folder.empty() ? "." : folder, error); entry != fs::directory_iterator();
         entry.increment(error)) {
        const std::string name = entry->path().filename().string();
        const bool is_ours =
            name.size() == temporary_name(0).size() && name.starts_with(".hitlab-") && name.ends_with(".tmp");
        if (is_ours && modified_time(entry->path()) < stale_before) fs::remove(entry->path(), ignored);
    }
}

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

Result<std::string> read_text(const Path& path) {
    HITLAB_TRY(bytes, read_bytes(path));
    Result<std::string> text = decode_text(std::move(bytes));
    if (!text) return fail_in(path.string(), text.error());
    return text;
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
    if (is_port || stem == "aux" || stem == "con" || stem == "nul" || stem == "prn") name.insert(stem.size(), 1, '_');
    return name;
}

std::string reference_to(const Path& path, const Path& folder) {
    // A path that shares only the root with the folder is more likely to stay put than to move along with it.
    const auto top = [](const Path& full) {
        // For a UNC path, the top is the share below the server.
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
    Path found = folder;
    for (const Path& step : path_from({}, replace_all(std::string(reference), "\\", "/")))
        found = find_entry(found, step);
    return fs::exists(found, error) ? found : as_written;
}

}  // namespace hitlab
