#include "core/io/documents/collider_file.hpp"

#include <numbers>
#include <set>
#include <tuple>

#include "core/asset/bone_rests.hpp"
#include "core/base/limits.hpp"
#include "core/base/text.hpp"
#include "core/io/models/model_file.hpp"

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

Shape read_cylinder(const JsonView& part) {
    const Result<Shape> cylinder = Hull::of(Cylinder{part["a"].vec3(), part["b"].vec3(), read_radius(part)});
    if (!cylinder) part.reject(cylinder.error().message);
    return cylinder.value_or(Shape());
}

/// Warns of each member of `object` that is neither `strict` nor `lenient`. A `strict` name in the wrong letter case is
/// an error. A `lenient` one is not, since older files may have it as an unknown field.
void warn_of_unknown(const JsonView& object, std::vector<std::string_view> strict,
                     std::initializer_list<std::string_view> lenient) {
    for (const std::string_view field : lenient) {
        if (object[field]) strict.push_back(field);
    }
    object.check_members(strict);
}

/// Warns of fields that belong to another shape type, such as a capsule's `center`. `reported` prevents repeats.
void check_fields(const JsonView& part, ShapeType type, std::set<std::string_view>& reported) {
    const std::vector<std::string_view> all{"type", "center",   "radius",   "a",        "b",
                                            "size", "rotation", "vertices", "triangles"};
    static const std::array<std::vector<std::string_view>, shape_type_names.size()> by_type{
        {{"center", "radius"},
         {"a", "b", "radius"},
         {"center", "size", "rotation"},
         {"vertices"},
         {"vertices", "triangles"},
         {"a", "b", "radius"}}};
    warn_of_unknown(part, all, {"name", "bone", "locked", "zone", "bone_rest"});
    const auto index = static_cast<std::size_t>(type);
    for (const std::string_view field : std::span(all).subspan(1)) {
        if (part[field] && std::ranges::count(by_type[index], field) == 0 && reported.insert(field).second)
            part[field].warn(fmt::format("a {} has no such field, so it is ignored", shape_type_names[index]));
    }
}

Shape read_part(const JsonView& part, std::set<std::string_view>& reported) {
    const auto type = static_cast<ShapeType>(part["type"].choice(shape_type_names));
    check_fields(part, type, reported);
    switch (type) {
        case ShapeType::sphere: return Sphere{part["center"].vec3(Vec3(0)), read_radius(part)};
        case ShapeType::capsule: return Capsule{part["a"].vec3(), part["b"].vec3(), read_radius(part)};
        case ShapeType::box: return read_box(part);
        case ShapeType::hull: return read_hull(part);
        case ShapeType::mesh: return read_mesh(part);
        case ShapeType::cylinder: return read_cylinder(part);
    }
    return {};
}

/// A name that is not a string, such as a number, is taken as written.
std::string read_part_name(const JsonView& name) {
    if (name.is_string()) return name.string();
    return name ? name.text() : "";
}

std::optional<BoneRest> read_bone_rest(const JsonView& rest) {
    if (!rest) return std::nullopt;
    const Vec3 position = rest["position"].vec3();
    return BoneRest{position, rest["rotation"].rotation(), rest["skin_center"].vec3(position)};
}

std::optional<ImportOptions> read_recorded_import(const JsonView& source) {
    if (!source) return std::nullopt;
    constexpr std::array<std::string_view, 3> axes{"x", "y", "z"};
    warn_of_unknown(source, {"scale", "up"}, {});
    return ImportOptions{source["scale"].number(1, 1e-15, limits::coordinate),
                         static_cast<UpAxis>(source["up"].choice(axes, 1))};
}

Json::Members shape_members(const Shape& part) {
    using Members = Json::Members;
    const auto rod = [](const auto& round) {
        return Members{{"a", round.a}, {"b", round.b}, {"radius", round.radius}};
    };
    return match(
        part,
        [](const Sphere& sphere) {
            return Members{{"center", sphere.center}, {"radius", sphere.radius}};
        },
        [&](const Capsule& capsule) { return rod(capsule); }, [&](const Cylinder& cylinder) { return rod(cylinder); },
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
        });
}

/// Mixes a value into a hash, with the finaliser of SplitMix64.
std::uint64_t hashed_with(std::uint64_t hash, std::uint64_t value) {
    hash += value + 0x9e3779b97f4a7c15;
    hash = (hash ^ hash >> 30) * 0xbf58476d1ce4e5b9;
    hash = (hash ^ hash >> 27) * 0x94d049bb133111eb;
    return hash ^ hash >> 31;
}

/// Returns the cell of a fine grid that holds `value`. The grid is shifted, so that no round number is on a border.
std::uint64_t fingerprint_cell(double value) {
    constexpr double cells_per_unit = 65536;
    constexpr double max_cell = 1e18;
    return static_cast<std::uint64_t>(
        std::llround(std::clamp(value * cells_per_unit + std::numbers::inv_pi, -max_cell, max_cell)));
}

}  // namespace

ColliderPtr read_parts(const JsonView& parts) {
    const std::vector<JsonView> items = parts.items();
    if (!parts) parts.reject("missing; expected a list of shapes");
    if (std::ssize(items) > limits::collider_parts) {
        parts.reject(fmt::format("more parts than the limit of {}", with_commas(limits::collider_parts)));
        return make_collider({});
    }
    std::vector<Part> read;
    std::set<std::string_view> reported;
    for (const JsonView& item : items)
        read.push_back({read_part(item, reported), read_part_name(item["name"]), read_part_name(item["bone"]),
                        item["locked"].boolean(false), read_part_name(item["zone"]),
                        read_bone_rest(item["bone_rest"])});
    return make_named_collider(std::move(read));
}

Json parts_json(const Collider& collider) {
    std::vector<Json> items;
    for (const auto& [shape, name, bone, is_locked, zone, rest] : collider.parts()) {
        Json::Members members{{"type", type_name(shape)}};
        if (!name.empty()) members.emplace_back("name", name);
        if (!bone.empty()) members.emplace_back("bone", bone);
        if (!zone.empty()) members.emplace_back("zone", zone);
        if (is_locked) members.emplace_back("locked", true);
        std::ranges::move(shape_members(shape), std::back_inserter(members));
        if (rest)
            members.emplace_back("bone_rest", Json::object({{"position", rest->position},
                                                            {"rotation", rest->rotation},
                                                            {"skin_center", rest->skin_center}}));
        items.push_back(Json::object(members));
    }
    return Json::list(items);
}

int version_needed(const Collider& collider) {
    return std::ranges::count(collider.parts(), ShapeType::cylinder, type_of) > 0 ? 2 : 1;
}

Result<ColliderFile> parse_collider_file(std::string_view text) {
    HITLAB_TRY(document, JsonDocument::parse(text));
    const JsonView root = document.root();
    check_format(root, "hitlab-collider", collider_file_version);
    ColliderFile file{read_parts(root["parts"]), read_recorded_import(root["import"])};
    file.model_fingerprint = root["model_fingerprint"].string("");
    warn_of_unknown(root, {}, {"format", "version", "import", "model_fingerprint", "parts", "unity"});
    HITLAB_CHECK(document.status());
    document.warn_of_unread_members();
    file.warnings = document.warnings();
    return file;
}

std::string collider_file_text(const Collider& collider, const std::optional<ImportOptions>& import,
                               const Json::Members& more) {
    Json::Members members{{"format", "hitlab-collider"}, {"version", version_needed(collider)}};
    if (import)
        members.emplace_back("import",
                             Json::object({{"scale", import->scale}, {"up", std::string(1, name_of(import->up))}}));
    members.insert(members.end(), more.begin(), more.end());
    members.emplace_back("parts", parts_json(collider));
    return Json::document(members).text() + "\n";
}

std::string collider_file_text(const Collider& collider, const Asset& model) {
    Json::Members more;
    if (const std::string print = model_fingerprint(model); !print.empty())
        more.emplace_back("model_fingerprint", print);
    if (!collider.has_bones()) return collider_file_text(collider, model.source().options, more);
    return collider_file_text(*with_bone_rests(make_named_collider(collider.parts()), model.rig().get()),
                              model.source().options, more);
}

std::string model_fingerprint(const Asset& model) {
    const AssetSource& source = model.source();
    const double diagonal = model.bounds().diagonal();
    if (model.is_built_in() || source.is_missing || !source.node.empty() || !(diagonal > 0)) return "";
    const Mat3 to_file_axes = transpose(source.options.conversion().axes);
    const Mesh& mesh = model.model().mesh;
    std::uint64_t sum = hashed_with(0, fingerprint_cell(std::log2(diagonal / source.options.scale)));
    for (std::size_t i = 0; i < mesh.triangles.size(); ++i) {
        std::uint64_t triangle = 0;
        for (const Vec3& corner : mesh.corners(i)) {
            const Vec3 point = to_file_axes * corner / diagonal;
            std::uint64_t hash = 0;
            for (int axis = 0; axis < 3; ++axis) hash = hashed_with(hash, fingerprint_cell(point[axis]));
            triangle += hash;
        }
        sum += hashed_with(0, triangle);
    }
    return fmt::format("{:016x}", sum);
}

bool is_for_another_model(const ColliderFile& file, const Asset& model) {
    if (file.model_fingerprint.empty()) return false;
    // Hitboxes that have recorded their bones are right on any export of their character.
    const auto follows_bone = [](const Part& part) { return part.bone_rest.has_value(); };
    if (model.rig() && file.collider->has_bones() && std::ranges::any_of(file.collider->parts(), follows_bone))
        return false;
    const std::string print = model_fingerprint(model);
    return !print.empty() && print != file.model_fingerprint;
}

Result<ColliderPtr> parse_collider(std::string_view text) {
    HITLAB_TRY(file, parse_collider_file(text));
    return file.collider;
}

std::string collider_text(const Collider& collider, const Json::Members& more) {
    return collider_file_text(collider, std::nullopt, more);
}

}  // namespace hitlab
