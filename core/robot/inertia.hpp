#pragma once

#include "core/collider/mass.hpp"

namespace hitlab {

/// Many robots' files hold an inertia that no solid can have, which MuJoCo and Gazebo refuse: a principal moment is not
/// above 0, or is larger than the other two together. This is the nearest that one can have; nothing if it is sound.
std::optional<MassProperties> with_possible_inertia(const MassProperties& mass);

}  // namespace hitlab
