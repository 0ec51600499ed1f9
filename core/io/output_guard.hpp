#pragma once

#include <map>
#include <span>

#include "core/io/files.hpp"

namespace hitlab {

struct Model;
class Scene;

/// The model's own file, unless `file` is empty, and those that it names: buffers, material libraries and textures.
std::vector<Path> inputs_of(const Model& model, const Path& file);
/// The same for all of a scene's models, with the pictures and models of its panels and effects.
std::vector<Path> inputs_of(const Scene& scene, const Path& file = {});

/// Whether a file holds a scene, also a damaged one that still names its format.
bool is_scene_file(const Path& path);

/// Copies a file to NAME.bak, or to NAME.2.bak and so on, where no other content is lost by it. Returns the copy's
/// name.
Result<std::string> keep_as_backup(const Path& file);

/// What every output of a command and of the window passes. It knows files by their identity, so no link, other letter
/// case or detour in a path gets past it. That is taken when an input is added: make a guard for each piece of work.
class OutputGuard {
public:
    enum class Content : std::uint8_t { result, scene };

    explicit OutputGuard(std::span<const Path> inputs = {}) { add(inputs); }
    /// Those that are no files are left out, as there is nothing to lose.
    void add(std::span<const Path> inputs);
    [[nodiscard]] bool is_input(const Path& path) const;

    /// Refuses to replace an input, or a scene with anything but a scene. Call it to fail before long work.
    [[nodiscard]] Result<> check(const Path& output, Content content = Content::result) const;
    /// write_files(), if all of them pass.
    [[nodiscard]] Result<> write(const std::vector<OutputFile>& files, Content content = Content::result) const;
    [[nodiscard]] Result<> write(const Path& path, std::string bytes, Content content = Content::result) const;

private:
    /// Each under its first spelling, by a key that all names of one file share.
    std::multimap<std::uintmax_t, Path> inputs_;
};

}  // namespace hitlab
