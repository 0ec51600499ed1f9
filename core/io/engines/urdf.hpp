#pragma once

#include <functional>

#include "core/collider/shape.hpp"

// How URDF spells things, for the writers of a collider and of a robot.

namespace hitlab::writers {

/// What one <collision> holds.
struct UrdfShape {
    Transform pose;
    std::string geometry;  ///< The element within <geometry>.
    std::string suffix;    ///< For its name, where a part takes several.
};

/// A capsule takes three: a cylinder and two spheres. `mesh_element` gives the <mesh> for a hull or a mesh.
std::vector<UrdfShape> urdf_shapes(const Shape& part, const std::function<std::string(const Mesh&)>& mesh_element);

/// The <inertia> element.
std::string urdf_inertia(const Mat3& inertia);

std::string binary_stl(const Mesh& mesh);

}  // namespace hitlab::writers
