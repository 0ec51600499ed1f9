#pragma once

#include "core/trajectory/ribbon.hpp"
#include "core/trajectory/setup.hpp"

// Files that show a throw in another program.

namespace hitlab {

enum class PreviewLanguage : std::uint8_t {
    csharp,    ///< For Unity, and in its axes, where X is mirrored.
    gdscript,  ///< For Godot 4.
};

/// A script knows the simple rules and the rigid ball of its own engine.
bool has_preview(PreviewLanguage language, ThrowPhysics physics);

/// Returns a script of assets/previews with the throw's numbers filled in. If the ribbon has an `eye`, it faces the
/// game's camera.
std::string throw_preview(PreviewLanguage language, const ThrowSetup& setup, const RibbonOptions& ribbon = {});

std::string ribbon_obj(const Ribbon& ribbon);
/// The columns are time, x, y and z.
std::string flight_csv(const Flight& flight);

/// The files of assets/previews, embedded at build time.
std::string_view preview_asset(std::string_view name);

}  // namespace hitlab
