#pragma once

#include <map>

#include "core/asset/tree.hpp"
#include "core/collider/collider.hpp"
#include "core/collider/mass.hpp"

// A robot as its URDF describes it. Lengths are metres, and all that belongs to a link is in that link's own frame, as
// the file has it. See docs/robots.md.

namespace hitlab {

enum class JointType : std::uint8_t { fixed, revolute, continuous, prismatic, planar, floating };

/// As URDF spells them, in the order of JointType.
inline constexpr std::array<std::string_view, 6> joint_type_names{"fixed",     "revolute", "continuous",
                                                                  "prismatic", "planar",   "floating"};

/// A joint whose value is `multiplier` times that of another, plus `offset`.
struct Mimic {
    int leader = 0;  ///< It mimics none itself.
    double multiplier = 1;
    double offset = 0;
};

/// What a tree has no place for, of a link and of the joint that it hangs from.
struct Link {
    JointType joint = JointType::fixed;
    std::optional<Mimic> mimic;
    double damping = 0, friction = 0;

    std::optional<MassProperties> inertial;
    /// The triangles of all its visuals. Null if it has none.
    ColliderPtr visual;
    /// Its visuals as they are, if every one of them is a primitive.
    std::vector<Shape> primitives;
    /// Its own collision geometry. Null if it has none.
    ColliderPtr collision;
    /// The first link that looks the same, but for a turn, a shift or a mirror; it may be this one.
    int original = 0;
    Affine from_original;

    /// Whether its joint has one value. A planar or a floating one has several, and is held at its origin.
    [[nodiscard]] bool has_value() const { return joint != JointType::fixed && !is_loose(); }
    [[nodiscard]] bool is_loose() const { return joint == JointType::planar || joint == JointType::floating; }
};

/// What it takes to write a robot's file anew.
struct RobotSource {
    std::filesystem::path path;  ///< In full.
    std::string text;            ///< As UTF-8.
    /// Each name of a mesh or a texture, and the file that it led to.
    std::map<std::string, std::filesystem::path> files;
    /// The folders of the packages among those names.
    std::map<std::string, std::filesystem::path> packages;
};

/// One for each link, in radians or metres. Those of joints that are not driven are ignored.
using JointValues = std::vector<double>;

/// One for each link, or null.
using LinkColliders = std::vector<ColliderPtr>;

struct Robot {
    std::string name;
    /// Link i is node i, and hangs from joint i. The root comes first, with a fixed joint that has no name.
    AssetTree tree;
    std::vector<Link> links;
    RobotSource source;

    [[nodiscard]] int link_count() const { return static_cast<int>(links.size()); }
    [[nodiscard]] const std::string& link_name(int link) const { return tree.nodes[link].name; }
    /// -1 for the root.
    [[nodiscard]] int parent_of(int link) const { return tree.nodes[link].parent; }
    /// Whether its joint has a value of its own, and room to move.
    [[nodiscard]] bool is_driven(int link) const;
    /// Of a joint's values. That of a continuous one is a single turn.
    [[nodiscard]] Vec2 range_of(int link) const;
    /// As near to 0 as each range allows.
    [[nodiscard]] JointValues rest_values() const;
    /// For each link, the way from its frame into ours, which has Y up.
    [[nodiscard]] std::vector<Affine> places(JointValues values) const;
    /// The diagonal of the bounds of its visuals, at rest and in the file's lengths.
    [[nodiscard]] double size() const;
    [[nodiscard]] LinkColliders own_colliders() const;
};

}  // namespace hitlab
