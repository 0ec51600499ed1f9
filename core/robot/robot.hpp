#pragma once

#include <map>

#include "core/asset/tree.hpp"
#include "core/collider/collider.hpp"
#include "core/collider/mass.hpp"

// A robot as its URDF describes it. Lengths are metres, and all that belongs to a link is in that link's own frame, as
// the file has it. See docs/robots.md.

namespace hitlab {

enum class JointType : std::uint8_t { fixed, revolute, continuous, prismatic, planar, floating };

/// The names that URDF uses, in the order of JointType.
inline constexpr std::array<std::string_view, 6> joint_type_names{"fixed",     "revolute", "continuous",
                                                                  "prismatic", "planar",   "floating"};

/// A joint whose value is `multiplier` times that of another, plus `offset`.
struct Mimic {
    int leader = 0;  ///< The leader is not itself a mimic joint.
    double multiplier = 1;
    double offset = 0;
};

/// The data of a link and its parent joint that an AssetTree does not hold.
struct Link {
    JointType joint = JointType::fixed;
    std::optional<Mimic> mimic;
    double damping = 0, friction = 0;

    std::optional<MassProperties> inertial;
    /// The triangles of all its visuals. Null if it has none.
    ColliderPtr visual;
    /// Its visuals as shapes, if every one of them is a primitive.
    std::vector<Shape> primitives;
    /// Its own collision geometry. Null if it has none.
    ColliderPtr collision;
    /// The first link with the same visuals up to a rotation, translation or reflection. It may be this link.
    int original = 0;
    Affine from_original;

    /// Returns whether its joint has one degree of freedom. A planar or floating joint is held at its origin.
    [[nodiscard]] bool has_value() const { return joint != JointType::fixed && !is_loose(); }
    [[nodiscard]] bool is_loose() const { return joint == JointType::planar || joint == JointType::floating; }
};

/// The data needed to rewrite a robot's file.
struct RobotSource {
    std::filesystem::path path;  ///< An absolute path.
    std::string text;            ///< The file's text, in UTF-8.
    /// Each mesh or texture reference, and the file that it resolved to.
    std::map<std::string, std::filesystem::path> files;
    /// The folder of each package in those references.
    std::map<std::string, std::filesystem::path> packages;
};

/// One value for each link, in radians or metres. The values of joints that are not driven are ignored.
using JointValues = std::vector<double>;

/// One collider for each link, which may be null.
using LinkColliders = std::vector<ColliderPtr>;

struct Robot {
    std::string name;
    /// Link i is node i, and joint i connects it to its parent. The root comes first, with an unnamed fixed joint.
    AssetTree tree;
    std::vector<Link> links;
    RobotSource source;

    [[nodiscard]] int link_count() const { return static_cast<int>(links.size()); }
    [[nodiscard]] const std::string& link_name(int link) const { return tree.nodes[link].name; }
    /// Returns the parent link, or -1 for the root.
    [[nodiscard]] int parent_of(int link) const { return tree.nodes[link].parent; }
    /// Returns whether a link's joint has a value of its own and a range to move in.
    [[nodiscard]] bool is_driven(int link) const;
    /// Returns the range of a joint's values. That of a continuous joint is a single turn.
    [[nodiscard]] Vec2 range_of(int link) const;
    /// Returns the value nearest to 0 in each joint's range.
    [[nodiscard]] JointValues rest_values() const;
    /// Forward kinematics: returns each link's transform into the world, which has Y up.
    [[nodiscard]] std::vector<Affine> places(JointValues values) const;
    /// Returns the diagonal of the bounds of the visuals, at rest and in the file's units.
    [[nodiscard]] double size() const;
    [[nodiscard]] LinkColliders own_colliders() const;
};

/// Many URDFs have a physically impossible inertia, which MuJoCo and Gazebo refuse: a principal moment is not positive,
/// or exceeds the sum of the other two. Returns the nearest valid inertia, or nothing if it is valid already.
std::optional<MassProperties> with_possible_inertia(const MassProperties& mass);

}  // namespace hitlab
