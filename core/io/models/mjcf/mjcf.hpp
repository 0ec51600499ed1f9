#pragma once

#include <set>

#include "core/base/progress.hpp"
#include "core/io/models/mjcf/document.hpp"
#include "core/robot/robot.hpp"

// Reads MuJoCo's MJCF as a robot. Link 0 is the world, whose own geoms, such as a floor, are no part of the robot.

namespace hitlab::mjcf {

/// Reads `robot.source.text`, and replaces it with the text that has its includes in place.
Result<> read(Progress* progress, Robot& robot);

/// Returns the <body> elements in MuJoCo's order, which is that of the links that are neither the world nor helpers.
std::vector<pugi::xml_node> bodies_of(const Document& document);

/// What a <geom> is for. It may be for both.
struct GeomRole {
    pugi::xml_node element;
    bool collides = false, is_drawn = false;
    /// Whether something else in the file refers to it, it has unusual contact parameters, or it is a named primitive
    /// beside a mesh.
    bool is_tuned = false;
};

/// Sorts out the geoms of bodies.
class GeomRoles {
public:
    explicit GeomRoles(const Document& document);

    /// Those that collide are in the order of the parts of the link's `collision`.
    [[nodiscard]] std::vector<GeomRole> of(pugi::xml_node body) const;

private:
    [[nodiscard]] std::string contact_settings(pugi::xml_node geom) const;

    const Document& document_;
    /// The names of the geoms that anything refers to, and of those in a contact <pair>.
    std::set<std::string> referred_, paired_;
    /// The contact parameters that the most bodies have.
    std::string usual_settings_;
};

/// Gives the links their visuals and collision geometry. `bodies` has the element of each link, or an empty one.
Result<> read_geoms(const Document& document, std::span<const pugi::xml_node> bodies, Progress* progress, Robot& robot);

/// Returns the name by which geoms refer to a <mesh>.
std::string mesh_name_of(pugi::xml_node mesh);

}  // namespace hitlab::mjcf
