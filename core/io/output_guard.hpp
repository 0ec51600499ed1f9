#pragma once

#include <map>
#include <set>
#include <span>

#include "core/io/files.hpp"

namespace hitlab {

struct Model;
class Scene;

/// Returns the model's file, unless `file` is empty, and its buffers, material libraries and textures.
std::vector<Path> inputs_of(const Model& model, const Path& file);
/// Returns the files of all of a scene's models, and the images and models of its panels and effects.
std::vector<Path> inputs_of(const Scene& scene, const Path& file = {});

/// Whether a file holds a scene, also a damaged one that still names its format.
bool is_scene_file(const Path& path);

/// Copies a file to NAME.bak, or to NAME.2.bak and so on if that holds something else. Returns the copy's name.
Result<std::string> keep_as_backup(const Path& file);

/// Keeps the outputs of commands and of the window from replacing inputs. It compares file identities, so links, letter
/// case and detours in a path do not matter. An identity is taken when its input is added, so make a guard for each
/// task.
class OutputGuard {
public:
    enum class Content : std::uint8_t { result, scene };

    explicit OutputGuard(std::span<const Path> inputs = {}) { add(inputs); }
    /// Ignores paths that are not regular files, as those have nothing to lose.
    void add(std::span<const Path> inputs);
    [[nodiscard]] bool is_input(const Path& path) const;

    /// Refuses to replace an input, or a scene with anything but a scene. Call it to fail before long work.
    [[nodiscard]] Result<> check(const Path& output, Content content = Content::result) const;
    /// Calls write_files() if every file passes check().
    [[nodiscard]] Result<> write(const std::vector<OutputFile>& files, Content content = Content::result) const;
    [[nodiscard]] Result<> write(const Path& path, std::string bytes, Content content = Content::result) const;

private:
    /// Keyed by file_number(). Each file is listed under the first path that named it.
    std::multimap<std::uintmax_t, Path> inputs_;
    /// The folders that it has cleared of the temporary files of killed runs.
    mutable std::set<Path> cleared_;
};

}  // namespace hitlab
