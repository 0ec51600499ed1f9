#include "core/io/engines/urdf/urdf.hpp"

#include "core/io/engines/names.hpp"
#include "core/mesh/convex_hull.hpp"

namespace hitlab::writers {
namespace {

class UrdfWriter {
public:
    UrdfWriter(const ExportScene& scene, Exported& exported)
        : scene_(scene),
          node_(scene.nodes.at(0)),
          exported_(exported),
          side_files_(scene, exported),
          folder_uri_(ros_folder_uri(scene.path.parent_path())),
          // Simulators reserve the name "world" for the static world link.
          link_name_(node_.name == "world" ? "world_collider" : node_.name) {
        // Gazebo applies a link's surface settings only to the collisions whose names start with the link's.
        if (node_.body.material.is_set() || node_.body.type == BodyType::trigger) prefix_ = link_name_ + "_";
    }

    std::string file() {
        add_declaration(document_);
        const pugi::xml_node robot = add_element(document_, "robot", {{"name", node_.name}});
        link_ = add_element(robot, "link", {{"name", link_name_}});
        if (node_.mass) add_inertial(*node_.mass);
        if (node_.model)
            add("visual", "model",
                {{}, "mesh", {{"filename", add_mesh("model", scene_.models[*node_.model].model->mesh)}}});
        const ExportCollider& collider = scene_.colliders.at(0);
        const std::vector<std::string> names = part_names(collider);
        for (std::size_t i = 0; i < names.size(); ++i) add_part(collider.parts[i].shape, names[i], i);
        add_notes(collider);
        add_body_type(robot);
        add_gazebo_surface(robot);
        // MuJoCo cannot resolve URIs. This makes it look beside the file.
        if (!exported_.files.empty()) add_element(add_element(robot, "mujoco"), "compiler", {{"strippath", "true"}});
        return print_xml(document_);
    }

private:
    void add_inertial(const MassProperties& mass) {
        const pugi::xml_node inertial = add_element(link_, "inertial");
        add_element(inertial, "origin", {{"xyz", mass.center}, {"rpy", "0 0 0"}});
        add_element(inertial, "mass", {{"value", mass.mass}});
        add_urdf_inertia(inertial, mass.inertia);
    }

    void add(const char* tag, const std::string& name, const UrdfShape& shape) {
        shape.add_to(add_element(link_, tag, {{"name", prefix_ + names_.take(name + shape.suffix)}}));
    }

    /// Adds an STL side file, and returns its URI.
    std::string add_mesh(const std::string& name, const Mesh& mesh) {
        return folder_uri_ + side_files_.add(name, ".stl", binary_stl(mesh));
    }

    void add_part(const Shape& part, const std::string& name, std::size_t index) {
        for (const UrdfShape& shape : urdf_shapes(part, [&](const Mesh& mesh) { return add_mesh(name, mesh); }))
            add("collision", name, shape);
        if (const Mesh* mesh = as_mesh(part); mesh && !is_convex(*mesh)) {
            exported_.notes.push_back(
                fmt::format("part {} is a concave mesh, which some simulators replace by its convex hull; fit hulls to "
                            "keep the concavities",
                            index));
        }
    }

    void add_notes(const ExportCollider& collider) {
        std::vector<std::string>& notes = exported_.notes;
        if (std::ranges::any_of(collider.parts, [](const Shape& part) { return type_of(part) == ShapeType::capsule; }))
            notes.emplace_back(urdf_capsule_note);
        if (!exported_.files.empty() && folder_uri_.starts_with("file:"))
            notes.emplace_back(
                "the meshes are named by their full paths; export into a ROS package to get package:// ones");
        if (node_.body.material.restitution > 0)
            notes.emplace_back(
                "Gazebo bounces a body only off a surface that has a restitution too, so give the floor one of 1");
        if (node_.layer) notes.emplace_back("URDF has no layers, so that is left out");
    }

    void add_body_type(pugi::xml_node robot) const {
        if (!node_.body.type) return;
        if (node_.body.type != BodyType::moving)
            return add_text_element(add_element(robot, "gazebo"), "static", "true");
        // MuJoCo makes the root link static, so it needs this joint. Gazebo frees a body by itself and drops the joint,
        // but still looks for a frame of its name.
        const std::string name = link_name_ + "_free";
        add_element(robot, "link", {{"name", "world"}});
        const pugi::xml_node joint = add_element(robot, "joint", {{"name", name}, {"type", "floating"}});
        add_element(joint, "parent", {{"link", "world"}});
        add_element(joint, "child", {{"link", link_name_}});
        add_element(add_element(robot, "gazebo"), "frame", {{"name", name}});
    }

    /// URDF has no materials or triggers, so they are written in Gazebo's extension.
    void add_gazebo_surface(pugi::xml_node robot) const {
        const std::optional<double>&friction = node_.body.material.friction,
              &restitution = node_.body.material.restitution;
        const bool is_trigger = node_.body.type == BodyType::trigger;
        if (!friction && !restitution && !is_trigger) return;
        const pugi::xml_node gazebo = add_element(robot, "gazebo", {{"reference", link_name_}});
        if (friction) {
            add_text_element(gazebo, "mu1", *friction);
            add_text_element(gazebo, "mu2", *friction);
        }
        if (!restitution && !is_trigger) return;
        const pugi::xml_node surface = add_element(add_element(gazebo, "collision"), "surface");
        if (restitution) {
            const pugi::xml_node bounce = add_element(surface, "bounce");
            add_text_element(bounce, "restitution_coefficient", *restitution);
            add_text_element(bounce, "threshold", "0.1");
        }
        if (is_trigger) add_text_element(add_element(surface, "contact"), "collide_without_contact", "true");
    }

    const ExportScene& scene_;
    const ExportNode& node_;
    Exported& exported_;
    SideFiles side_files_;
    std::string folder_uri_, link_name_, prefix_;
    UniqueNames names_;
    pugi::xml_document document_;
    pugi::xml_node link_;
};

}  // namespace

void UrdfShape::add_to(pugi::xml_node element) const {
    add_element(element, "origin", {{"xyz", pose.position}, {"rpy", roll_pitch_yaw(pose.rotation)}});
    add_element(add_element(element, "geometry"), tag, attributes);
}

std::vector<UrdfShape> urdf_shapes(const Shape& part, const std::function<std::string(const Mesh&)>& mesh_uri) {
    using Shapes = std::vector<UrdfShape>;
    const Transform pose = pose_of(part, 2);
    const auto sphere_at = [](const Vec3& center, double radius, const char* suffix) {
        return UrdfShape{{center}, "sphere", {{"radius", radius}}, suffix};
    };
    const auto cylinder_of = [&](const auto& round) {
        return UrdfShape{pose, "cylinder", {{"radius", round.radius}, {"length", distance(round.a, round.b)}}};
    };
    return match(
        part, [&](const Sphere& sphere) { return Shapes{sphere_at(sphere.center, sphere.radius, "")}; },
        [&](const Box& box) {
            return Shapes{UrdfShape{pose, "box", {{"size", box.half * 2.0}}}};
        },
        [&](const Cylinder& cylinder) { return Shapes{cylinder_of(cylinder)}; },
        [&](const Capsule& capsule) {
            return Shapes{cylinder_of(capsule), sphere_at(capsule.a, capsule.radius, "_a"),
                          sphere_at(capsule.b, capsule.radius, "_b")};
        },
        [&](const Faceted auto& faceted) {
            return Shapes{UrdfShape{{}, "mesh", {{"filename", mesh_uri(faceted.mesh())}}}};
        });
}

void add_urdf_inertia(pugi::xml_node parent, const Mat3& inertia) {
    // Adding zero turns -0 into 0.
    const Mat3 i = inertia + 0.0;
    add_element(
        parent, "inertia",
        {{"ixx", i[0][0]}, {"ixy", i[0][1]}, {"ixz", i[0][2]}, {"iyy", i[1][1]}, {"iyz", i[1][2]}, {"izz", i[2][2]}});
}

Result<std::string> write_urdf(const ExportScene& scene, Exported& exported) {
    return UrdfWriter(scene, exported).file();
}

}  // namespace hitlab::writers
