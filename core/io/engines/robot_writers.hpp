#pragma once

#include "core/io/engines/names.hpp"
#include "core/robot/self_collision.hpp"

// The writers of a whole robot, each of which is defined in its engine's folder. They read and change no file.

namespace hitlab::writers {

struct RobotJob {
    const Robot& robot;
    /// If a link's collider is the one that it was read with, a URDF keeps its <collision> elements.
    LinkColliders colliders;
    const SelfCollision& self_collision;
    Path path;
    /// For URDF: the prefix of the URI of a file beside the output, such as "package://arm/urdf/".
    std::string folder_uri;
    /// For URDF: new names for the meshes and textures whose old ones do not resolve from the output.
    std::map<std::string, std::string> renamed;
    /// Says whether a mesh's path holds a file that must not be replaced.
    std::function<bool(const Path&)> is_taken;
    /// For URDF: whether physically invalid inertias are fixed too.
    bool fixes_inertia = false;
    bool has_free_base = false;
    std::optional<int> tool_link;

    /// Returns the pose that a simulator or a planner starts from: one without contacts, if any is known.
    [[nodiscard]] JointValues start_pose() const;
    /// Returns each link's transform into the file's world. A robot with a free base is lifted to stand on z = 0.
    [[nodiscard]] std::vector<Affine> places_in(const JointValues& values) const;
};

/// A position servo for a driven joint, made of its limits on effort and speed. A wheel's has no gains, so that it
/// rolls.
struct JointDrive {
    double stiffness = 0, damping = 0;
    /// The inertia of the motor itself, as the joint feels it.
    double armature = 0;

    static JointDrive of(const Robot& robot, int index);
};

/// Returns the mass of a link that has none: that of its collider filled with water, or without one a milligram.
MassProperties stand_in_mass(const ColliderPtr& collider);

/// Returns the first link that has a part of a type that passes `test`.
std::optional<int> first_link_with(const LinkColliders& colliders, bool (*test)(ShapeType));

/// Adds one note about all of `links`, unless there are none.
void note_links(std::vector<std::string>& notes, const std::vector<std::string>& links, std::string_view what);

/// Collects the meshes that go into a folder that is beside the output and named after it.
class RobotMeshes {
public:
    RobotMeshes(const RobotJob& job, Exported& exported) : job_(job), exported_(exported) {}

    /// Returns the STL's path relative to the output's folder. Identical meshes share a file.
    std::string add(std::string_view name, const Mesh& mesh);

private:
    const RobotJob& job_;
    Exported& exported_;
    UniqueNames names_;
    std::map<std::string, std::string> by_content_;
};

/// Returns the robot's own file, with new <collision> elements.
Exported robot_urdf(const RobotJob& job);
/// Returns the same for a robot that was read from an MJCF, with new collision geoms.
Exported updated_mjcf(const RobotJob& job);
/// Returns an MJCF of a robot that was read from a URDF.
Exported robot_mjcf(const RobotJob& job);
Result<Exported> robot_usd(const RobotJob& job);
// These fail unless all parts are spheres.
Result<Exported> robot_curobo(const RobotJob& job);
Result<Exported> robot_xrdf(const RobotJob& job);

/// Returns the text of an SRDF. In an older one, it changes only the <disable_collisions> that hitlab wrote.
Result<std::string> robot_srdf(const Robot& robot, const SelfCollision& self_collision, std::string older,
                               std::vector<std::string>& notes);

}  // namespace hitlab::writers
