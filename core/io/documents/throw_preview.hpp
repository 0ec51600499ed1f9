#pragma once

#include "core/trajectory/ribbon.hpp"
#include "core/trajectory/setup.hpp"

// Scripts that show a throw in a game: those of assets/previews, with its numbers filled in.

namespace hitlab {

enum class PreviewLanguage : std::uint8_t {
    csharp,    ///< For Unity, and in its axes, where X is mirrored.
    gdscript,  ///< For Godot 4.
};

/// The ribbon faces the game's camera if it has an `eye`, wherever that is.
std::string throw_preview(PreviewLanguage language, const ThrowSetup& setup, const RibbonOptions& ribbon = {});

/// The files of assets/previews, embedded at build time.
std::string_view preview_asset(std::string_view name);

}  // namespace hitlab
