#include "core/io/engines/urdf.hpp"

#include "core/io/engines/bytes.hpp"
#include "core/io/engines/names.hpp"
#include "core/mesh/convex_hull.hpp"

namespace hitlab::writers {
namespace {

using exporters::spaced;
using exporters::xml_text;

class UrdfWriter {
public:
    UrdfWriter(const ExportScene& scene, Exported& exported)
        : scene_(scene),
          node_(scene.nodes.at(0)),
          exported_(exported),
          side_files_(scene, exported),
          // A link of that name is the fixed world.
          link_(xml_text(node_.name == "world" ? "world_collider" : node_.name)) {
        // Gazebo gives a link's surface only to the parts whose names start with the link's.
        if (node_.body.material.is_set() || node_.body.type == BodyType::trigger) prefix_ = link_ + "_";
    }

    std::string file() {
        if (node_.mass) add_inertial(*node_.mass);
        if (node_.model) add("visual", "model", {}, mesh_file("model", scene_.models[*node_.model].model->mesh));
        const ExportCollider& collider = scene_.colliders.at(0);
        const std::vector<std::string> names = part_names(collider);
        for (std::size_t i = 0; i < names.size(); ++i) add_part(collider.parts[i].shape, names[i], i);
        add_notes(collider);
        return fmt::format(
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<robot name=\"{}\">\n  <link name=\"{}\">\n{}  "
            "</link>\n{}</robot>\n",
            xml_text(node_.name), link_, elements_, settings());
    }

private:
    void add_inertial(const MassProperties& mass) {
        elements_ += fmt::format(
            "    <inertial>\n      <origin xyz=\"{}\" rpy=\"0 0 0\"/>\n      <mass value=\"{}\"/>\n      {}\n    "
            "</inertial>\n",
            spaced(mass.center), mass.mass, urdf_inertia(mass.inertia));
    }

    void add(const char* element, const std::string& name, const Transform& pose, const std::string& geometry) {
        elements_ += fmt::format(
            "    <{0} name=\"{1}\">\n      <origin xyz=\"{2}\" rpy=\"{3}\"/>\n      <geometry>{4}</geometry>\n    "
            "</{0}>\n",
            element, prefix_ + xml_text(names_.take(name)), spaced(pose.position),
            spaced(exporters::roll_pitch_yaw(pose.rotation)), geometry);
    }

    std::string mesh_file(const std::string& name, const Mesh& mesh) {
        const std::string uri = scene_.folder_uri + side_files_.add(name, ".stl", binary_stl(mesh));
        return fmt::format("<mesh filename=\"{}\"/>", xml_text(uri));
    }

    void add_part(const Shape& part, const std::string& name, std::size_t index) {
        for (const UrdfShape& shape : urdf_shapes(part, [&](const Mesh& mesh) { return mesh_file(name, mesh); }))
            add("collision", name + shape.suffix, shape.pose, shape.geometry);
        if (const Mesh* mesh = as_mesh(part); mesh && !is_convex(*mesh)) {
            exported_.notes.push_back(
                fmt::format("part {} is a concave mesh, which some simulators replace by its convex hull; fit hulls to "
                            "keep the hollows",
                            index));
        }
    }

    void add_notes(const ExportCollider& collider) {
        std::vector<std::string>& notes = exported_.notes;
        if (std::ranges::any_of(collider.parts,
                                [](const Part& part) { return type_of(part.shape) == ShapeType::capsule; }))
            notes.emplace_back("URDF has no capsules, so each became a cylinder and two spheres of the same shape");
        if (!exported_.files.empty() && scene_.folder_uri.starts_with("file:"))
            notes.emplace_back(
                "the meshes are named by their full paths; export into a ROS package to get package:// ones");
        if (node_.layer) notes.emplace_back("URDF has no layers, so that is left out");
    }

    /// What URDF leaves to each simulator.
    [[nodiscard]] std::string settings() const {
        const BodyDef& body = node_.body;
        std::string text;
        if (body.type == BodyType::moving) {
            // The first link is fixed in MuJoCo. Gazebo sets a body free by itself, and drops this joint, but still
            // looks for a frame of its name.
            text += fmt::format(
                "  <link name=\"world\"/>\n  <joint name=\"{0}_free\" type=\"floating\">\n    <parent "
                "link=\"world\"/>\n    "
                "<child link=\"{0}\"/>\n  </joint>\n  <gazebo><frame name=\"{0}_free\"/></gazebo>\n",
                link_);
        } else if (body.type) {
            text += "  <gazebo><static>true</static></gazebo>\n";
        }
        std::string own, surface;
        if (body.material.friction) own += fmt::format("<mu1>{0}</mu1><mu2>{0}</mu2>", *body.material.friction);
        if (body.material.restitution)
            surface += fmt::format(
                "<bounce><restitution_coefficient>{}</restitution_coefficient><threshold>0.1</threshold></bounce>",
                *body.material.restitution);
        if (body.type == BodyType::trigger)
            surface += "<contact><collide_without_contact>true</collide_without_contact></contact>";
        if (!surface.empty()) own += fmt::format("<collision><surface>{}</surface></collision>", surface);
        if (!own.empty()) text += fmt::format("  <gazebo reference=\"{}\">{}</gazebo>\n", link_, own);
        // MuJoCo knows no URIs. This has it look beside the file.
        if (!exported_.files.empty()) text += "  <mujoco><compiler strippath=\"true\"/></mujoco>\n";
        return text;
    }

    const ExportScene& scene_;
    const ExportNode& node_;
    Exported& exported_;
    SideFiles side_files_;
    std::string link_, prefix_;
    UniqueNames names_;
    std::string elements_;
};

}  // namespace

std::string urdf_inertia(const Mat3& inertia) {
    const Mat3 i = inertia + 0.0;
    return fmt::format(R"(<inertia ixx="{}" ixy="{}" ixz="{}" iyy="{}" iyz="{}" izz="{}"/>)", i[0][0], i[0][1], i[0][2],
                       i[1][1], i[1][2], i[2][2]);
}

std::string binary_stl(const Mesh& mesh) {
    std::string bytes = fmt::format("{:80}", "hitlab") + word_bytes(mesh.triangles.size());
    for (std::size_t i = 0; i < mesh.triangles.size(); ++i) {
        const Corners t = mesh.corners(i);
        for (const glm::vec3 v : {normalize_or(area_normal(t), Vec3(0)), t[0], t[1], t[2]}) bytes += value_bytes(v);
        bytes.append(2, '\0');
    }
    return bytes;
}

std::vector<UrdfShape> urdf_shapes(const Shape& part, const std::function<std::string(const Mesh&)>& mesh_element) {
    using Shapes = std::vector<UrdfShape>;
    const Transform pose = exporters::pose_of(part, 2);
    const auto ball = [](const Vec3& center, double radius, const char* suffix) {
        return UrdfShape{{center}, fmt::format("<sphere radius=\"{}\"/>", radius), suffix};
    };
    const auto rod = [&](double radius, double size) {
        return UrdfShape{pose, fmt::format(R"(<cylinder radius="{}" length="{}"/>)", radius, size)};
    };
    return match(
        part, [&](const Sphere& sphere) { return Shapes{ball(sphere.center, sphere.radius, "")}; },
        [&](const Box& box) {
            return Shapes{{pose, fmt::format("<box size=\"{}\"/>", spaced(box.half * 2.0))}};
        },
        [&](const Cylinder& cylinder) { return Shapes{rod(cylinder.radius, distance(cylinder.a, cylinder.b))}; },
        [&](const Capsule& capsule) {
            return Shapes{rod(capsule.radius, distance(capsule.a, capsule.b)), ball(capsule.a, capsule.radius, "_a"),
                          ball(capsule.b, capsule.radius, "_b")};
        },
        [&](const Faceted auto& faceted) {
            return Shapes{{{}, mesh_element(faceted.mesh())}};
        });
}

Exported urdf(const ExportScene& scene) {
    Exported exported;
    std::string text = UrdfWriter(scene, exported).file();
    exported.files.push_back({scene.path, std::move(text)});
    return exported;
}

}  // namespace hitlab::writers
