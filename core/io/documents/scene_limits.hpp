#pragma once

#include <string_view>

#include "core/scene/scene.hpp"

// The limits of a scene file. Edits and saves obey the same limits as the reader, so that every saved scene can be
// opened.

namespace hitlab {

/// Checks the position and size of an object with the transform `world`.
Result<> check_place(const Object& object, const Affine& world);

/// Checks that the scene is within the limits after these changes. The cost is proportional to the objects that they
/// move. Errors name the object.
Result<> check_changes(const Scene& scene, const ObjectChanges& changes);

/// Checks that the notes can be read back. Panels and effects are not checked.
Result<> check_notes(const SceneNotes& notes);

/// Checks a whole scene that has changed without an edit, as when a model is exported again at another size.
Result<> check_scene(const Scene& scene);

bool is_storable(const Camera& camera);

/// Counts the objects at all levels of a scene's text, much faster than parsing and without allocating. For invalid
/// JSON the result is a guess.
std::size_t count_listed_objects(std::string_view text);

}  // namespace hitlab
