#pragma once

#include "core/scene/scene.hpp"

// What a scene file can hold. The reader refuses more, so edits and saves do too: whatever is saved can be opened.

namespace hitlab {

/// Of an object that stands at `world`.
Result<> check_place(const Object& object, const Affine& world);

/// Whether the scene would be within the limits after these changes. It takes time in proportion to the objects that
/// they move. Errors name the object.
Result<> check_changes(const Scene& scene, const ObjectChanges& changes);

/// Whether they read back, but for panels and effects.
Result<> check_notes(const SceneNotes& notes);

/// For a scene that has changed without an edit, as when a model is exported anew at another size.
Result<> check_scene(const Scene& scene);

bool is_storable(const Camera& camera);

}  // namespace hitlab
