#pragma once

#include "core/io/files.hpp"
#include "core/scene/scene.hpp"

namespace hitlab {

/// The newest version that can be read. A scene is written as version 3 if a model has clips from other files, or a
/// split one has figures. It is version 2 if it has nodes of a split model, cylinders, or an object that plays a clip.
inline constexpr int scene_file_version = 3;

struct LoadOptions {
    /// Applies to a model that is loaded by itself. A scene's objects have their own.
    ImportOptions import;
    /// Gives every object that has a model this kind of collider, whatever the file says.
    std::optional<ColliderKind> collider;
    Progress* progress = nullptr;
    /// Replaces a model that cannot be read with a placeholder and a warning, instead of failing.
    bool keeps_missing_models = false;
    /// Makes an object of each node of a model, below a root that stands for the file. In a scene, a model stays whole
    /// if it has a collider of parts, measurements or a clip to play.
    bool split = false;
    /// Like `split`, but only for a file with a node hierarchy that is loaded by itself and is not a character. The
    /// figures in it stay whole.
    bool splits_trees = false;
    Textures textures = Textures::loaded;
};

struct LoadedScene {
    Scene scene;
    std::vector<std::string> warnings;
};

/// Parses decoded text. Models are looked for relative to `folder`.
Result<LoadedScene> parse_scene(std::string_view text, const Path& folder, const LoadOptions& options = {});

/// Loads a scene file, or a model file as a scene. Errors and warnings name the file.
Result<LoadedScene> load_target(const Path& path, const LoadOptions& options = {});

/// Loads several targets into one scene, with the camera and notes of the first.
Result<LoadedScene> load_targets(std::span<const Path> paths, const LoadOptions& options = {});

/// Models are referred to relative to `folder`, so that the two can be moved together.
std::string scene_text(const Scene& scene, const std::optional<Camera>& camera, const Path& folder);
/// Keeps the comments and unknown fields that the scene was read with. If one has no place left, the file that had it
/// is kept as .bak.
Result<> save_scene(const Scene& scene, const std::optional<Camera>& camera, const Path& path);

/// Like scene_text(), and adds the comments and unknown fields that have no place left to `lost`.
std::string scene_text(const Scene& scene, const std::optional<Camera>& camera, const Path& folder,
                       std::vector<std::string>& lost);
/// Like save_scene(), and returns the name of the .bak or an empty string. `lost` is what scene_text() has left out of
/// a copy that this scene was read from.
Result<std::string> save_scene(const Scene& scene, const std::optional<Camera>& camera, const Path& path,
                               std::vector<std::string> lost);

/// Makes the comments and unknown fields of list items, such as parts, follow one edit. Those of a deleted item go with
/// it. Without this, a save has to recognise each item after any number of edits.
void carry_annotations(const Object& before, Object& after);
void carry_annotations(const SceneNotes& before, SceneNotes& after);

}  // namespace hitlab
