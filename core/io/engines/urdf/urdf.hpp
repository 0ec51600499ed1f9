#pragma once

#include "core/io/engines/export_scene.hpp"
#include "core/io/engines/xml.hpp"
#include "core/io/models/urdf/packages.hpp"
#include "core/robot/robot.hpp"

namespace hitlab::writers {

Result<std::string> write_urdf(const ExportScene& scene, Exported& exported);

// The writers of a collider and of a robot share these.

/// The contents of one <collision> or <visual>.
struct UrdfShape {
    Transform pose;
    const char* tag;  ///< The element inside <geometry>.
    XmlAttributes attributes;
    std::string suffix;  ///< Appended to the name, where a part needs several shapes.

    /// Appends the <origin> and the <geometry>.
    void add_to(pugi::xml_node element) const;
};

/// Returns one shape, or a cylinder and two spheres for a capsule. `mesh_uri` stores a hull or a mesh, and returns its
/// file name.
std::vector<UrdfShape> urdf_shapes(const Shape& part, const std::function<std::string(const Mesh&)>& mesh_uri);
inline constexpr const char* urdf_capsule_note =
    "URDF has no capsules, so each became a cylinder and two spheres of the same shape";

void add_urdf_inertia(pugi::xml_node parent, const Mat3& inertia);

/// Returns the prefix of the URI of a file in `folder`: package:// inside a ROS package, and file:// elsewhere.
std::string ros_folder_uri(const Path& folder);

/// Keeps a robot's mesh and texture references valid from the folder that its new URDF is written to.
class MeshReferences {
public:
    MeshReferences(const RobotSource& source, const Path& output);

    /// Returns an empty string outside a ROS package. References are relative there, so that the output and its meshes
    /// can be moved together.
    [[nodiscard]] const std::string& package_uri() const { return package_uri_; }
    [[nodiscard]] const std::map<std::string, std::string>& renamed() const { return renamed_; }

    /// Puts a symbolic link to each package beside the output, or else a copy of its files that are in `used`. ROS
    /// resolves package:// URIs from anywhere, so they are not changed, but hitlab and others look beside the file.
    void link_packages(std::span<const Path> used, std::vector<std::string>& notes) const;

private:
    [[nodiscard]] bool resolves_to(const std::string& name, const Path& file) const;

    Path folder_;
    std::string package_uri_;
    std::map<std::string, std::string> renamed_;
    PackageFolders unreachable_packages_;
};

}  // namespace hitlab::writers
