#pragma once

#include <map>

#include "core/io/output_guard.hpp"

namespace hitlab::ops {

/// The hidden folder in which hitlab keeps what it knows of a folder of models or of colliders.
inline constexpr std::string_view store_folder_name = ".hitlab";

/// FNV-1a, which unlike std::hash is the same in every build.
std::uint64_t stable_hash(std::string_view bytes);
/// The same as 16 hexadecimal digits.
std::string fingerprint(std::string_view bytes);

/// A folder that batches write into. It remembers what they wrote, so that it leaves alone what would not change, and
/// loses nothing that someone else has put there.
class OutputFolder {
public:
    explicit OutputFolder(Path folder);

    /// Whether batches have written there for models that lie elsewhere.
    static bool holds_only_output(const Path& folder);
    /// Where the models of the last batch into a folder lie; empty if there was none.
    [[nodiscard]] const Path& models() const { return models_; }
    [[nodiscard]] const Path& path() const { return folder_; }
    /// `file` is relative to the folder.
    [[nodiscard]] bool has_written(const Path& file) const;

    /// Makes the folder if need be, and notes whose output it holds.
    Result<> begin(const Path& models);
    /// Writes those of `files`, which lie below path(), that are missing or are to differ from last time. True if there
    /// were any. A file that no batch wrote as it is now is kept as .bak, with a warning.
    Result<bool> write(std::vector<OutputFile> files, std::vector<std::string>& warnings);
    /// For a report, which is to be up to date whatever was done to the last one.
    Result<> replace(const Path& file, const std::string& bytes, std::vector<std::string>& warnings);
    /// Saves what it remembers.
    Result<> finish() const;

    /// Add to it all that the batch reads.
    OutputGuard guard;

private:
    [[nodiscard]] std::string key_of(const Path& file) const;
    /// Fails if the guard does.
    Result<> make_way_for(const Path& file, std::vector<std::string>& warnings) const;

    Path folder_, models_;
    /// Fingerprints, by the path below the folder.
    std::map<std::string, std::string> written_;
};

}  // namespace hitlab::ops
