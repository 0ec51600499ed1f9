#pragma once

#include "core/collider/shape.hpp"

// How MJCF spells things, for the writers of a collider and of a robot.

namespace hitlab::writers {

std::string mjcf_quaternion(const Quat& q);
/// A geom's attributes. A hull or a mesh is added to `assets`, as `asset_name`.
std::string mjcf_geometry(const Shape& part, const std::string& asset_name, std::string& assets);
/// The whole element. `turn` and `moments` are as MassProperties::principal() gives them.
std::string mjcf_inertial(double mass, const Vec3& center, const Quat& turn, const Vec3& moments);

}  // namespace hitlab::writers
