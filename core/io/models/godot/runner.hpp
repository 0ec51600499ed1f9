#pragma once

#include "core/base/progress.hpp"
#include "core/io/files.hpp"
#include "core/io/json.hpp"

namespace hitlab::godot {

/// What assets/godot/reader has written about a scene.
struct Answer {
    JsonDocument document;
    std::string bytes;
    /// The files that it depends on. Some may not exist.
    std::vector<Path> files;
};

/// Has Godot load a scene or an imported model of a project. Godot runs in projects of hitlab's own, in the user's
/// cache folder, and the answer is kept there until one of its files changes.
Result<Answer> ask_godot(const Path& scene, Progress* progress);

}  // namespace hitlab::godot
