#pragma once

#include <map>
#include <set>

#include "core/asset/tree.hpp"
#include "core/collider/collider.hpp"
#include "core/collider/mass.hpp"

// A robot as its URDF or MJCF describes it. Lengths are metres, and all that belongs to a link is in that link's own
// frame, as the file has it. See docs/robots.md.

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
    /// The joint's largest force or torque, and its largest speed. They are 0 if the file does not say.
    double effort = 0, velocity = 0;
    /// Whether it only carries one of the joints of an MJCF body that has several. It has no name in the file.
    bool is_helper = false;

    std::optional<MassProperties> inertial;
    /// The triangles of all its visuals, or of the collision sphere of a foot that has none. Otherwise it is null.
    ColliderPtr visual;
    /// Its visuals as shapes, if every one of them is a primitive.
    std::vector<Shape> primitives;
    /// Its own collision geometry. Null if it has none.
    ColliderPtr collision;
    /// The parts of `collision` that a fit must keep: an MJCF refers to them, or gives them contacts of their own.
    std::vector<int> tuned_parts;

    // finish_robot() sets the rest.

    /// A convex hull around its visuals, or else around its collision geometry. Null if it has neither.
    ColliderPtr hull;
    /// Whether it has visuals but no collision geometry on purpose, as a laser beam has.
    bool is_ghost = false;
    /// The first link with the same visuals up to a rotation, translation or reflection. It may be this link.
    int original = 0;
    Affine from_original;
    /// Whether the two have the same vertices, and not only nearly the same surface.
    bool is_exact_twin = true;

    /// Returns whether its joint has one degree of freedom. A planar or floating joint is held at its origin.
    [[nodiscard]] bool has_value() const { return joint != JointType::fixed && !is_loose(); }
    [[nodiscard]] bool is_loose() const { return joint == JointType::planar || joint == JointType::floating; }
    /// Returns whether its visuals are only a marker, far smaller than its collision geometry, as in a keep-out zone.
    [[nodiscard]] bool is_only_marked() const {
        return !primitives.empty() && collision && visual->bounds().diagonal() < collision->bounds().diagonal() / 3;
    }
    /// Returns the triangles of `visual`, which must not be null.
    [[nodiscard]] const Mesh& mesh() const { return *as_mesh(visual->parts()[0]); }
};

/// The data needed to rewrite a robot's file.
struct RobotSource {
    std::filesystem::path path;  ///< An absolute path.
    /// The file's text in UTF-8, with a xacro's macros or an MJCF's includes expanded.
    std::string text;
    bool is_mjcf = false;
    /// Each mesh or texture reference, and the file that it resolved to.
    std::map<std::string, std::filesystem::path> files;
    /// The folder of each package in those references.
    std::map<std::string, std::filesystem::path> packages;
};

/// One value for each link, in radians or metres. The values of joints that are not driven are ignored.
using JointValues = std::vector<double>;

/// One collider for each link, which may be null.
using LinkColliders = std::vector<ColliderPtr>;

/// A group state of an SRDF, or a keyframe of an MJCF.
struct NamedPose {
    std::string name;
    JointValues values;
};

struct Robot {
    std::string name;
    /// Link i is node i, and joint i connects it to its parent. The root comes first, with an unnamed fixed joint.
    AssetTree tree;
    std::vector<Link> links;
    RobotSource source;
    std::vector<NamedPose> poses;
    /// The pairs of links, the lower first, whose contacts an MJCF turns off by its excludes or its contact masks.
    std::set<std::pair<int, int>> disabled_pairs;

    [[nodiscard]] int link_count() const { return static_cast<int>(links.size()); }
    [[nodiscard]] const std::string& link_name(int link) const { return tree.nodes[link].name; }
    /// Returns the parent link, or -1 for the root.
    [[nodiscard]] int parent_of(int link) const { return tree.nodes[link].parent; }
    /// Returns the first of the links that are bolted to this one, which count as one rigid body. It may be this link.
    [[nodiscard]] int body_of(int link) const;
    /// Returns whether no joint that moves lies beyond a link's body, as with a foot, a finger or a wheel.
    [[nodiscard]] bool is_extremity(int link) const;
    /// Returns whether a link's joint has a value of its own and a range to move in.
    [[nodiscard]] bool is_driven(int link) const;
    /// Returns the range of a joint's values. That of a continuous joint is a single turn.
    [[nodiscard]] Vec2 range_of(int link) const;
    /// Returns the value in each joint's range that is nearest to its reference, which is usually 0.
    [[nodiscard]] JointValues rest_values() const;
    /// Returns the value of a link's joint, which for a mimic joint follows from its leader's.
    [[nodiscard]] double value_of(int link, const JointValues& values) const;
    /// Returns a link's transform into its parent's frame.
    [[nodiscard]] Affine local_place(int link, const JointValues& values) const;
    /// Forward kinematics: returns each link's transform into the world, which has Y up.
    [[nodiscard]] std::vector<Affine> places(const JointValues& values) const;
    /// Returns the diagonal of the bounds of the visuals, at rest and in the file's units.
    [[nodiscard]] double size() const;
    [[nodiscard]] LinkColliders own_colliders() const;
};

/// Returns whether a part is another one that was moved or resized a little, as a fit may do to a tuned part.
bool is_resized_from(const Shape& before, const Shape& after);

/// Makes a joint follow another, even beyond its own limits. The leader must not be a mimic joint.
void set_mimic(Robot& robot, int link, const Mimic& mimic);

/// Makes each link's `visual` and `hull`, and finds the twins and the ghosts. A reader calls it last.
void finish_robot(Robot& robot);

/// Many URDFs have a physically impossible inertia, which MuJoCo and Gazebo refuse: a principal moment is not positive,
/// or exceeds the sum of the other two. Returns the nearest valid inertia, or nothing if it is valid already.
std::optional<MassProperties> with_possible_inertia(const MassProperties& mass);

}  // namespace hitlab
