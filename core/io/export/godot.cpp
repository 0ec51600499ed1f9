#include "core/base/text.hpp"
#include "core/io/export/exporters.hpp"

namespace hitlab::exporters {
namespace {

std::string listed(const Vec3& v) {
    return replace_all(spaced(v), " ", ", ");
}

std::string godot_string(const std::string& text) {
    return "\"" + replace_all(replace_all(text, "\\", "\\\\"), "\"", "\\\"") + "\"";
}

std::string packed_vectors(std::span<const Vec3> points) {
    std::vector<std::string> items;
    for (const Vec3& point : points) items.push_back(listed(point));
    return fmt::format("PackedVector3Array({})", join(items, ", "));
}

/// Its class and its properties.
std::pair<std::string, std::string> godot_shape(const Shape& part) {
    using Resource = std::pair<std::string, std::string>;
    return std::visit(
        Overloaded{[](const Sphere& sphere) {
                       return Resource{"SphereShape3D", fmt::format("radius = {}", sphere.radius)};
                   },
                   [](const Capsule& capsule) {
                       return Resource{"CapsuleShape3D",
                                       fmt::format("radius = {}\nheight = {}", capsule.radius,
                                                   distance(capsule.a, capsule.b) + 2 * capsule.radius)};
                   },
                   [](const Box& box) {
                       return Resource{"BoxShape3D", fmt::format("size = Vector3({})", listed(box.half * 2.0))};
                   },
                   [](const Hull& hull) {
                       return Resource{"ConvexPolygonShape3D", "points = " + packed_vectors(hull.mesh().vertices)};
                   },
                   [](const MeshShape& shape) {
                       // Godot's front faces are clockwise.
                       std::vector<Vec3> corners;
                       for (const auto& [a, b, c] : shape.mesh().triangles)
                           corners.insert(corners.end(), {shape.mesh().vertices[a], shape.mesh().vertices[c],
                                                          shape.mesh().vertices[b]});
                       return Resource{"ConcavePolygonShape3D", "data = " + packed_vectors(corners)};
                   }},
        part);
}

}  // namespace

Result<Exported> godot(const ExportJob& job) {
    Exported exported;
    const std::vector<Shape> parts = with_volume(job.parts, false, exported.notes);
    std::string node_name = job.name;
    std::ranges::replace_if(
        node_name, [](char c) { return std::string_view(".:@/\"%").find(c) != std::string_view::npos; }, '_');

    std::string resources;
    std::string nodes = fmt::format("\n[node name={} type=\"StaticBody3D\"]\n", godot_string(node_name));
    if (node_name != job.name) {
        nodes += fmt::format("metadata/source_name = {}\n", godot_string(job.name));
        exported.notes.push_back(
            fmt::format("Godot allows none of . : @ / \" % in a node's name, so the body is called {}", node_name));
    }
    for (std::size_t i = 0; i < parts.size(); ++i) {
        const std::string name = part_name(parts[i], i);
        const auto [type, properties] = godot_shape(parts[i]);
        resources += fmt::format("\n[sub_resource type=\"{}\" id=\"{}\"]\n{}\n", type, name, properties);
        const Transform pose = pose_of(parts[i]);
        const Mat3 rows = transpose(mat3_cast(pose.rotation));
        nodes += fmt::format(
            "\n[node name=\"{0}\" type=\"CollisionShape3D\" parent=\".\"]\ntransform = Transform3D({1}, {2}, {3}, "
            "{4})\nshape = SubResource(\"{0}\")\n",
            name, listed(rows[0]), listed(rows[1]), listed(rows[2]), listed(pose.position));
    }
    exported.files.push_back({job.path, "[gd_scene format=3]\n" + resources + nodes});
    return exported;
}

}  // namespace hitlab::exporters
