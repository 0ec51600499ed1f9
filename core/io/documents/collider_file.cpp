#include "core/io/documents/collider_file.hpp"

#include <tuple>

#include "core/base/limits.hpp"
#include "core/base/text.hpp"

namespace hitlab {
namespace {

double read_radius(const JsonView& part) {
    return part["radius"].number({}, 0, limits::coordinate);
}

std::vector<Vec3> read_vertices(const JsonView& part) {
    if (!part["vertices"]) part["vertices"].reject("missing; expected a list of points");
    std::vector<Vec3> vertices;
    for (const JsonView& vertex : part["vertices"].items()) vertices.push_back(vertex.vec3());
    return vertices;
}

Shape read_box(const JsonView& part) {
    const Vec3 size = part["size"].vec3();
    if (min_component(size) < 0) part["size"].reject("a size cannot be negative");
    return Box{part["center"].vec3(Vec3(0)), size / 2.0, mat3_cast(part["rotation"].rotation())};
}

Shape read_hull(const JsonView& part) {
    auto hull = Hull::around(read_vertices(part));
    if (hull) return *std::move(hull);
    part["vertices"].reject(hull.error().message);
    return {};
}

Shape read_mesh(const JsonView& part) {
    Mesh mesh{read_vertices(part)};
    for (const JsonView& triangle : part["triangles"].items()) {
        const Vec3 corners = triangle.vec3();
        if (corners != floor(corners) || min_component(corners) < 0 ||
            max_component(corners) >= static_cast<double>(mesh.vertices.size())) {
            triangle.reject(fmt::format("vertex index out of range in {} ({} vertices, counted from 0)",
                                        triangle.text(), mesh.vertices.size()));
            return {};
        }
        const glm::uvec3 indices(corners);
        mesh.triangles.push_back({indices.x, indices.y, indices.z});
    }
    if (mesh.triangles.empty()) part["triangles"].reject("a mesh needs at least one triangle");
    return MeshShape(std::move(mesh));
}

Shape read_part(const JsonView& part) {
    constexpr std::array<std::string_view, 5> types{"sphere", "capsule", "box", "hull", "mesh"};
    constexpr std::array<std::string_view, 9> fields{"type", "center",   "radius",   "a",        "b",
                                                     "size", "rotation", "vertices", "triangles"};
    std::ignore = part.other_members(fields);
    const std::string_view type = types[part["type"].choice(types)];
    if (type == "sphere") return Sphere{part["center"].vec3(Vec3(0)), read_radius(part)};
    if (type == "capsule") return Capsule{part["a"].vec3(), part["b"].vec3(), read_radius(part)};
    if (type == "box") return read_box(part);
    return type == "hull" ? read_hull(part) : read_mesh(part);
}

Json part_json(const Shape& part) {
    using Members = Json::Members;
    Members members = std::visit(
        Overloaded{
            [](const Sphere& sphere) {
                return Members{{"center", sphere.center}, {"radius", sphere.radius}};
            },
            [](const Capsule& capsule) {
                return Members{{"a", capsule.a}, {"b", capsule.b}, {"radius", capsule.radius}};
            },
            [](const Box& box) {
                return Members{{"center", box.center}, {"size", box.half * 2.0}, {"rotation", box.rotation()}};
            },
            [](const Hull& hull) {
                return Members{{"vertices", Json::array(hull.mesh().vertices)}};
            },
            [](const MeshShape& shape) {
                std::vector<Json> triangles;
                for (const Triangle& triangle : shape.mesh().triangles) triangles.push_back(Json::array(triangle));
                return Members{{"vertices", Json::array(shape.mesh().vertices)}, {"triangles", Json::array(triangles)}};
            }},
        part);
    members.insert(members.begin(), {"type", type_name(part)});
    return Json::object(members);
}

}  // namespace

std::vector<Shape> read_parts(const JsonView& parts) {
    const std::vector<JsonView> items = parts.items();
    std::vector<Shape> shapes;
    if (!parts) parts.reject("missing; expected a list of shapes");
    if (std::ssize(items) > limits::collider_parts) {
        parts.reject(fmt::format("more parts than the limit of {}", with_commas(limits::collider_parts)));
        return shapes;
    }
    for (const JsonView& item : items) shapes.push_back(read_part(item));
    return shapes;
}

Json parts_json(std::span<const Shape> parts) {
    std::vector<Json> items;
    for (const Shape& part : parts) items.push_back(part_json(part));
    return Json::list(items);
}

Result<ColliderPtr> parse_collider(std::string_view text) {
    HITLAB_TRY(document, JsonDocument::parse(text));
    check_format(document.root(), "hitlab-collider", collider_file_version);
    std::vector<Shape> parts = read_parts(document.root()["parts"]);
    HITLAB_CHECK(document.status());
    return make_collider(std::move(parts));
}

std::string collider_text(const Collider& collider, const Json::Members& more) {
    Json::Members members{{"format", "hitlab-collider"}, {"version", collider_file_version}};
    members.insert(members.end(), more.begin(), more.end());
    members.emplace_back("parts", parts_json(collider.parts()));
    return Json::document(members).text() + "\n";
}

}  // namespace hitlab
