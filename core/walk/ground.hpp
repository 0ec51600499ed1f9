#pragma once

#include "core/mesh/mesh.hpp"
#include "core/walk/reach.hpp"

namespace hitlab {

/// Returns a stance on the level's main floor, the height with the most ground. A coarse search picks one near `near`.
std::optional<Stance> find_main_floor(const CharacterController& controller, const Vec3& near);

/// Returns a mesh just above the reachable ground, covering the first `max_places` places.
Mesh walkable_overlay(const CharacterController& controller, const Reach& reach, std::size_t max_places);

}  // namespace hitlab
