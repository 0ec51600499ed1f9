#pragma once

#include "core/mesh/mesh.hpp"
#include "core/walk/reach.hpp"

// Sheets that lie just above a level's floor, to tint it. Each covers what belongs to the first `max_places` places.

namespace hitlab {

/// Covers the ground that the player reaches.
Mesh reached_overlay(const Reach& reach, std::size_t max_places);

/// Returns a square of four vertices and two triangles for each of some places.
Mesh place_squares(const Reach& reach, std::span<const std::uint32_t> places);

/// Covers the visible floor near that ground that has room for the player, but that it never reaches.
Mesh unreached_overlay(const World& surfaces, const PlayerCapsule& player, const Reach& reach, std::size_t max_places);

}  // namespace hitlab
