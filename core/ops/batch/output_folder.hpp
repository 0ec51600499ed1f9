#pragma once

#include <functional>
#include <map>

#include "core/io/output_guard.hpp"

namespace hitlab::ops {

/// The hidden folder in which hitlab keeps its records of a folder of models or colliders.
inline constexpr std::string_view store_folder_name = ".hitlab";

/// Returns the FNV-1a hash, which unlike std::hash is the same in every build.
std::uint64_t stable_hash(std::string_view bytes);
/// Returns stable_hash() as 16 hexadecimal digits.
std::string fingerprint(std::string_view bytes);

/// A folder that batches write into. It records what they wrote, so that it skips unchanged files and never loses a
/// file that someone else put there.
class OutputFolder {
public:
    explicit OutputFolder(Path folder);

    /// Returns whether the folder holds batch output for models that are elsewhere.
    static bool holds_only_output(const Path& folder);
    /// Returns the model folder of the last batch into this folder, or an empty path if there was none.
    [[nodiscard]] const Path& models() const { return models_; }
    [[nodiscard]] const Path& path() const { return folder_; }
    /// `file` is relative to the folder.
    [[nodiscard]] bool has_written(const Path& file) const;
    /// Returns whether the file is still as a batch wrote it. `file` is relative to the folder.
    [[nodiscard]] bool is_as_written(const Path& file) const;
    /// Returns whether `bytes` are what a batch last wrote into the file, whatever it holds now.
    [[nodiscard]] bool was_written_as(const Path& file, std::string_view bytes) const;

    /// Creates the folder if necessary, and records which model folder its output is for.
    Result<> begin(const Path& models);
    /// Writes each of `files` that is missing or has new content, and returns whether there were any. They must be
    /// below path(). A file that differs from what a batch wrote is merged, or else kept as .bak with a warning.
    /// The last file is the output for `source`, a full path, and the others are its side files.
    Result<bool> write(const Path& source, std::vector<OutputFile> files, std::vector<std::string>& warnings);
    /// Removes each output, with its side files, for which `is_stale` returns true, and returns them. One that was
    /// edited stays, with a warning. `is_stale` gets the source's full path, and the output relative to the folder.
    std::vector<Path> remove_stale(const std::function<bool(const Path&, const Path&)>& is_stale,
                                   std::vector<std::string>& warnings);
    /// Writes a report file, even if the last one was edited and the content is the same.
    Result<> replace(const Path& file, const std::string& bytes, std::vector<std::string>& warnings);
    /// Saves the record of the written files.
    Result<> finish() const;

    /// The caller adds every file that the batch reads to this guard.
    OutputGuard guard;

private:
    struct Origin {
        Path source;
        /// The output and its side files, relative to the folder. Several outputs may share a side file.
        std::vector<std::string> files;
    };

    [[nodiscard]] std::string key_of(const Path& file) const;
    /// Backs up a file that differs from what a batch wrote. Fails if the guard refuses the path.
    Result<> back_up_if_changed(const Path& file, std::vector<std::string>& warnings) const;

    Path folder_, models_;
    /// The fingerprint of each written file, by its path relative to the folder.
    std::map<std::string, std::string> written_;
    /// Keyed like `written_`, by the output.
    std::map<std::string, Origin> origins_;
};

}  // namespace hitlab::ops
