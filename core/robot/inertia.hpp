#pragma once

#include "core/collider/mass.hpp"

namespace hitlab {

/// Many URDFs have a physically impossible inertia, which MuJoCo and Gazebo refuse: a principal moment is not positive,
/// or exceeds the sum of the other two. Returns the nearest valid inertia, or nothing if it is valid already.
std::optional<MassProperties> with_possible_inertia(const MassProperties& mass);

}  // namespace hitlab
