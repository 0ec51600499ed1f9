#include <bit>

#include "core/io/export/exporters.hpp"
#include "core/mesh/convex_hull.hpp"

namespace hitlab::exporters {
namespace {

std::string binary_stl(const Mesh& mesh) {
    std::string bytes = fmt::format("{:80}", "hitlab");
    const auto add = [&](std::uint32_t word) {
        for (int shift = 0; shift < 32; shift += 8) bytes += static_cast<char>(word >> shift);
    };
    add(static_cast<std::uint32_t>(mesh.triangles.size()));
    for (std::size_t i = 0; i < mesh.triangles.size(); ++i) {
        const Corners t = mesh.corners(i);
        for (const glm::vec3 v : {normalize_or(area_normal(t), Vec3(0)), t[0], t[1], t[2]}) {
            for (int axis = 0; axis < 3; ++axis) add(std::bit_cast<std::uint32_t>(v[axis]));
        }
        bytes.append(2, '\0');
    }
    return bytes;
}

/// Roll, pitch and yaw about the fixed X, Y and Z. The yaw is found from what the roll leaves, so the three still
/// give the right rotation where the pitch is a quarter turn and the roll is only noise.
Vec3 roll_pitch_yaw(const Quat& rotation) {
    const Mat3 m = mat3_cast(rotation);
    const double roll = std::atan2(m[1].z, m[2].z);
    const Vec3 y = m[1] * std::cos(roll) - m[2] * std::sin(roll);
    return {roll, std::atan2(-m[0].z, std::hypot(m[1].z, m[2].z)), std::atan2(-y.x, y.y)};
}

}  // namespace

Result<Exported> urdf(const ExportJob& job) {
    Exported exported;
    const std::vector<Shape> parts = with_volume(job.parts, true, exported.notes);
    std::string elements;
    const auto add = [&](const char* element, const std::string& name, const Transform& pose,
                         const std::string& geometry) {
        elements += fmt::format(
            "    <{0} name=\"{1}\">\n      <origin xyz=\"{2}\" rpy=\"{3}\"/>\n      <geometry>{4}</geometry>\n    "
            "</{0}>\n",
            element, name, spaced(pose.position), spaced(roll_pitch_yaw(pose.rotation)), geometry);
    };
    const auto mesh_file = [&](const std::string& name, const Mesh& mesh) {
        const std::string file = fmt::format("{}_{}.stl", job.path.stem().string(), name);
        exported.files.push_back({job.path.parent_path() / file, binary_stl(mesh)});
        return fmt::format("<mesh filename=\"{}\"/>", xml_text(file));
    };
    const auto ball = [](double radius) { return fmt::format("<sphere radius=\"{}\"/>", radius); };

    if (job.model) add("visual", "model", {}, mesh_file("model", job.model->mesh));
    for (std::size_t i = 0; i < parts.size(); ++i) {
        const std::string name = part_name(parts[i], i);
        const Transform pose = pose_of(parts[i], 2);
        std::visit(
            Overloaded{[&](const Sphere& sphere) { add("collision", name, pose, ball(sphere.radius)); },
                       [&](const Box& box) {
                           add("collision", name, pose, fmt::format("<box size=\"{}\"/>", spaced(box.half * 2.0)));
                       },
                       [&](const Capsule& capsule) {
                           add("collision", name, pose,
                               fmt::format(R"(<cylinder radius="{}" length="{}"/>)", capsule.radius,
                                           distance(capsule.a, capsule.b)));
                           add("collision", name + "_a", {capsule.a}, ball(capsule.radius));
                           add("collision", name + "_b", {capsule.b}, ball(capsule.radius));
                       },
                       [&](const auto& faceted) { add("collision", name, {}, mesh_file(name, faceted.mesh())); }},
            parts[i]);
        if (const auto* mesh = std::get_if<MeshShape>(&parts[i]); mesh && !is_convex(mesh->mesh())) {
            exported.notes.push_back(
                fmt::format("part {} is a concave mesh, which some simulators replace by its convex hull; fit hulls to "
                            "keep the hollows",
                            i));
        }
    }
    if (std::ranges::any_of(parts, [](const Shape& part) { return std::holds_alternative<Capsule>(part); })) {
        exported.notes.emplace_back(
            "URDF has no capsules, so each became a cylinder and two spheres of the same shape");
    }
    exported.files.push_back({job.path, fmt::format("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<robot "
                                                    "name=\"{0}\">\n  <link name=\"{0}\">\n{1}  </link>\n</robot>\n",
                                                    xml_text(job.name), elements)});
    return exported;
}

}  // namespace hitlab::exporters
