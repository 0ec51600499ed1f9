#pragma once

#include "core/io/files.hpp"
#include "core/io/json.hpp"
#include "core/measure/reading.hpp"
#include "core/scene/hud.hpp"
#include "core/scene/scene.hpp"
#include "core/trajectory/setup.hpp"

// The readers and writers of the fields of a scene file that are no objects.

namespace hitlab {

/// The members of a scene file that SceneNotes holds.
inline constexpr std::array<std::string_view, 8> scene_note_fields{
    "hint", "tool", "layer_names", "pinned_casts", "throw", "pinned_throws", "pinned_shapes", "walk"};

/// Errors are recorded in the document.
SceneNotes read_notes(const JsonView& root);
/// Returns only what differs from the defaults.
Json::Members notes_json(const SceneNotes& notes);
/// Returns the meaning of the members that notes_json() and hud_json() may leave out.
Json::Members default_notes_json();

/// Reads a list of layer numbers. Returns default_layers if it is absent.
LayerMask read_layers(const JsonView& list);
Json layers_json(LayerMask mask);

/// Errors are recorded in the document.
ThrowSetup read_throw(const JsonView& source);
Json throw_json(const ThrowSetup& setup);

/// Errors are recorded in the document.
Measurement read_measurement(const JsonView& source);
/// Leaves out the ends of rulers.
Json measurements_json(std::span<const Measurement> measurements);

// The ends of rulers have their own list, which a version without rulers preserves as an unknown field.
Measurement read_ruler_end(const JsonView& source);
/// Adds `measurements` and `ruler_ends` to an object's members, unless they are empty.
void add_measurements(std::span<const Measurement> measurements, Json::Members& members);

inline constexpr std::string_view measurement_csv_header = "name,object,kind,value,straight_or_tape,unit,note\n";
std::string measurement_csv_row(std::string_view object, const Measurement& measurement, const Result<Reading>& reading,
                                const LengthUnit& unit);

/// The members of a scene file that a Hud holds.
inline constexpr std::array<std::string_view, 3> hud_fields{"panels", "effects", "make_room"};

/// Reads a scene's HUD, or returns null if it has no panels and no effects. Errors are recorded in the document. A
/// missing target, texture or model is a warning, and its name is kept.
HudPtr read_hud(const JsonView& root, const Path& folder);
Json::Members hud_json(const Hud& hud, const Path& folder);

}  // namespace hitlab
