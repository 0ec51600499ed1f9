#pragma once

#include "core/io/files.hpp"
#include "core/io/json.hpp"
#include "core/scene/hud.hpp"

namespace hitlab {

/// The members of a scene file that a Hud holds.
inline constexpr std::array<std::string_view, 3> hud_fields{"panels", "effects", "make_room"};

/// Null if there are no panels and no effects. Errors are left in the document. A target, a texture or a model that
/// is missing is a warning there, and its name is kept.
HudPtr read_hud(const JsonView& root, const Path& folder);
Json::Members hud_json(const Hud& hud, const Path& folder);

}  // namespace hitlab
