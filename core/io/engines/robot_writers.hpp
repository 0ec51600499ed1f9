#pragma once

#include "core/io/engines/names.hpp"
#include "core/robot/self_collision.hpp"

// The writers of a whole robot. They touch no file.

namespace hitlab::writers {

struct RobotJob {
    const Robot& robot;
    /// Where one is the link's own, a URDF keeps what it has.
    LinkColliders colliders;
    const SelfCollision& self_collision;
    Path path;
    /// For URDF: what stands before the name of a file beside the output, such as "package://arm/urdf/".
    std::string folder_uri;
    /// For URDF: the new names of the meshes and textures whose old ones would not lead to them from the output.
    std::map<std::string, std::string> renamed;
    /// Whether a file is somebody else's, so that another name must be found.
    std::function<bool(const Path&)> is_taken;
    /// For URDF: whether an inertia that no solid can have is changed too.
    bool fixes_inertia = false;
};

/// One note on all of some links, if there are any.
void note_links(std::vector<std::string>& notes, const std::vector<std::string>& links, std::string_view what);

/// Collects the meshes that go into a folder beside an output, which is named after it.
class RobotMeshes {
public:
    RobotMeshes(const RobotJob& job, Exported& exported) : job_(job), exported_(exported) {}

    /// Returns its path from the output's folder. Meshes that are the same share a file.
    std::string add(std::string_view name, const Mesh& mesh);

private:
    const RobotJob& job_;
    Exported& exported_;
    UniqueNames names_;
    std::map<std::string, std::string> by_content_;
};

/// The robot's own file, with other <collision> elements.
Exported robot_urdf(const RobotJob& job);
Exported robot_mjcf(const RobotJob& job);
/// cuRobo's YAML. All parts must be spheres.
Exported robot_spheres(const RobotJob& job);

/// An SRDF's text. Given that of an older one, it changes only the <disable_collisions> that sampling makes.
Result<std::string> robot_srdf(const Robot& robot, const SelfCollision& self_collision, std::string older = {});

}  // namespace hitlab::writers
