#pragma once

#include "core/mesh/mesh.hpp"
#include "core/walk/reach.hpp"

namespace hitlab {

/// A place to stand on the level's main floor, which is the height with the most ground, and as near to `near` as a
/// coarse search finds one.
std::optional<Stance> find_main_floor(const CharacterController& walker, const Vec3& near);

/// A sheet just above the ground that is within reach, for the first `most` places.
Mesh walkable_overlay(const CharacterController& walker, const Reach& reach, std::size_t most);

}  // namespace hitlab
