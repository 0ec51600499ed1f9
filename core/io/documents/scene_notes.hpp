#pragma once

#include "core/io/json.hpp"
#include "core/scene/scene.hpp"

namespace hitlab {

/// The members of a scene file that SceneNotes holds.
inline constexpr std::array<std::string_view, 8> scene_note_fields{
    "hint", "tool", "layer_names", "pinned_casts", "throw", "pinned_throws", "pinned_shapes", "walk"};

/// Errors are recorded in the document.
SceneNotes read_notes(const JsonView& root);
/// Returns only what differs from the defaults.
Json::Members notes_json(const SceneNotes& notes);

/// Reads a list of layer numbers. Returns default_layers if it is absent.
LayerMask read_layers(const JsonView& list);
Json layers_json(LayerMask mask);

}  // namespace hitlab
