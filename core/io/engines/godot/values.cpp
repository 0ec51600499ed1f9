#include "core/io/engines/godot/godot.hpp"

#include "core/base/text.hpp"

namespace hitlab::writers {
namespace {

std::string packed_vectors(std::span<const Vec3> points) {
    std::vector<std::string> items;
    for (const Vec3& point : points) items.push_back(listed(point));
    return fmt::format("PackedVector3Array({})", join(items, ", "));
}

bool is_within(const Path& path, const Path& folder) {
    const Path relative = path.lexically_relative(folder);
    return !folder.empty() && !relative.empty() && *relative.begin() != "..";
}

}  // namespace

std::string listed(const Vec3& v) {
    return replace_all(spaced(v), " ", ", ");
}

std::string godot_string(const std::string& text) {
    return "\"" + replace_all(replace_all(text, "\\", "\\\\"), "\"", "\\\"") + "\"";
}

std::string godot_transform(const Transform& transform) {
    const Mat3 rows = transpose(transform.affine().linear);
    return fmt::format("transform = Transform3D({}, {}, {}, {})\n", listed(rows[0]), listed(rows[1]), listed(rows[2]),
                       listed(transform.position));
}

std::pair<std::string, std::string> godot_shape(const Shape& part) {
    using Resource = std::pair<std::string, std::string>;
    const auto rod = [](const char* type, double radius, double height) {
        return Resource{type, fmt::format("radius = {}\nheight = {}", radius, height)};
    };
    return match(
        part,
        [](const Sphere& sphere) {
            return Resource{"SphereShape3D", fmt::format("radius = {}", sphere.radius)};
        },
        [&](const Capsule& capsule) {
            return rod("CapsuleShape3D", capsule.radius, distance(capsule.a, capsule.b) + 2 * capsule.radius);
        },
        [&](const Cylinder& cylinder) {
            return rod("CylinderShape3D", cylinder.radius, distance(cylinder.a, cylinder.b));
        },
        [](const Box& box) {
            return Resource{"BoxShape3D", fmt::format("size = Vector3({})", listed(box.half * 2.0))};
        },
        [](const Hull& hull) {
            return Resource{"ConvexPolygonShape3D", "points = " + packed_vectors(hull.mesh().vertices)};
        },
        [](const MeshShape& shape) {
            // Godot's front faces are clockwise.
            const std::vector<Vec3>& vertices = shape.mesh().vertices;
            std::vector<Vec3> corners;
            for (const auto& [a, b, c] : shape.mesh().triangles)
                corners.insert(corners.end(), {vertices[a], vertices[c], vertices[b]});
            return Resource{"ConcavePolygonShape3D", "data = " + packed_vectors(corners)};
        });
}

std::string godot_reference(const Path& model_file, const Path& output) {
    constexpr std::array<std::string_view, 5> readable{".glb", ".gltf", ".fbx", ".dae", ".obj"};
    if (std::ranges::count(readable, extension_of(model_file)) == 0) return {};
    const Path model = full_path(model_file);
    const Path folder = full_folder(output.parent_path());
    if (!is_within(model, folder) && !is_within(model, nearest_containing(folder, "project.godot"))) return {};
    const std::string reference = model.lexically_relative(folder).generic_string();
    // A .tscn file can name only a path that is valid UTF-8.
    return reference == path_text(reference) ? reference : "";
}

}  // namespace hitlab::writers
