#pragma once

#include "core/io/files.hpp"
#include "core/io/json.hpp"
#include "core/scene/hud.hpp"

namespace hitlab {

/// The members of a scene file that a Hud holds.
inline constexpr std::array<std::string_view, 3> hud_fields{"panels", "effects", "make_room"};

/// Reads a scene's HUD, or returns null if it has no panels and no effects. Errors are recorded in the document. A
/// missing target, texture or model is a warning, and its name is kept.
HudPtr read_hud(const JsonView& root, const Path& folder);
Json::Members hud_json(const Hud& hud, const Path& folder);

}  // namespace hitlab
