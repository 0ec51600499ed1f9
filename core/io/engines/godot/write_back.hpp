#pragma once

#include "core/base/progress.hpp"
#include "core/collider/collider.hpp"
#include "core/io/files.hpp"

// The way back from hitlab into a user's own Godot scene.

namespace hitlab {

struct NodeColliderChange {
    /// The name of the node's object: its path, or the name of the scene's root.
    std::string node;
    /// In the space of that object. Null removes all shapes.
    ColliderPtr collider;
};

struct ChangedGodotScene {
    OutputFile file;
    /// For each change, a line that says what happens to the node's shapes.
    std::vector<std::string> summary;
};

/// Returns a .tscn file with new colliders on some of its bodies, and every other byte as it is. A mesh without a body
/// gets a StaticBody3D. A body in an instanced scene is overridden in this file, so the other instances keep theirs.
Result<ChangedGodotScene> with_new_colliders(const Path& scene, std::span<const NodeColliderChange> changes,
                                             Progress* progress = nullptr);

}  // namespace hitlab
