#pragma once

#include "core/io/files.hpp"
#include "core/scene/scene.hpp"

namespace hitlab {

/// The newest that can be read. A scene is written as version 1 unless it has nodes of a split model, cylinders, or
/// an object that plays a clip.
inline constexpr int scene_file_version = 2;

struct LoadOptions {
    /// For a model that is loaded by itself. A scene has its own.
    ImportOptions import;
    /// Gives every object that has a model this kind of collider, whatever the file says.
    std::optional<ColliderKind> collider;
    Progress* progress = nullptr;
    /// A scene's model that cannot be read is a warning and a placeholder, not an error.
    bool keeps_missing_models = false;
    /// Each node of a model is an object, below one that stands for the file. In a scene, a model that has a collider
    /// of parts, measurements or a clip to play stays whole.
    bool split = false;
    /// The same, but only for a glTF, an FBX or a DAE that is loaded by itself, and is no character.
    bool splits_trees = false;
    Textures textures = Textures::loaded;
};

struct LoadedScene {
    Scene scene;
    std::vector<std::string> warnings;
};

/// From decoded text. Models are looked for relative to `folder`.
Result<LoadedScene> parse_scene(std::string_view text, const Path& folder, const LoadOptions& options = {});

/// A scene file, or a model file as a scene. Errors and warnings name the file.
Result<LoadedScene> load_target(const Path& path, const LoadOptions& options = {});

/// Several targets as one scene, with the camera and notes of the first.
Result<LoadedScene> load_targets(std::span<const Path> paths, const LoadOptions& options = {});

/// Models are referred to relative to `folder`, so that the two can be moved together.
std::string scene_text(const Scene& scene, const std::optional<Camera>& camera, const Path& folder);
Result<> save_scene(const Scene& scene, const std::optional<Camera>& camera, const Path& path);

}  // namespace hitlab
