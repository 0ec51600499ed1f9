// A collider file with one more member, "unity": the same parts in Unity's axes and in the flat form that its
// JsonUtility can read, so that the editor script only has to copy numbers.

#include "core/fit/handwork.hpp"
#include "core/io/documents/collider_file.hpp"
#include "core/io/export/exporters.hpp"

namespace hitlab::exporters {
namespace {

/// A closed mesh with this many vertices has Unity's limit of 255 triangles, less one.
constexpr int most_hull_vertices = 129;

Json xyz(const Vec3& v) {
    return Json::object({{"x", v.x}, {"y", v.y}, {"z", v.z}});
}
Json mirrored_point(const Vec3& v) {
    return xyz({-v.x, v.y, v.z});
}

Json unity_part(const Shape& part, std::size_t index) {
    const auto [position, q, scale] = pose_of(part);
    Json::Members members{{"name", part_name(part, index)},
                          {"type", type_name(part)},
                          {"position", mirrored_point(position)},
                          {"rotation", Json::object({{"x", q.x}, {"y", -q.y}, {"z", -q.z}, {"w", q.w}})}};
    std::visit(
        Overloaded{[&](const Sphere& sphere) { members.emplace_back("radius", sphere.radius); },
                   [&](const Capsule& capsule) {
                       members.insert(members.end(), {{"radius", capsule.radius},
                                                      {"height", distance(capsule.a, capsule.b) + 2 * capsule.radius}});
                   },
                   [&](const Box& box) { members.emplace_back("size", xyz(box.half * 2.0)); },
                   [&](const auto& faceted) {
                       std::vector<Json> vertices;
                       std::ranges::transform(faceted.mesh().vertices, std::back_inserter(vertices), mirrored_point);
                       std::vector<std::uint32_t> indices;
                       for (const auto& [a, b, c] : faceted.mesh().triangles) indices.insert(indices.end(), {a, c, b});
                       members.insert(members.end(),
                                      {{"vertices", Json::array(vertices)}, {"triangles", Json::array(indices)}});
                   }},
        part);
    return Json::object(members);
}

}  // namespace

Result<Exported> unity(const ExportJob& job) {
    Exported exported;
    std::vector<Shape> parts = with_volume(job.parts, false, exported.notes);
    std::vector<Json> listed;
    for (std::size_t i = 0; i < parts.size(); ++i) {
        if (const auto* hull = std::get_if<Hull>(&parts[i]);
            hull && std::ssize(hull->mesh().vertices) > most_hull_vertices) {
            exported.notes.push_back(fmt::format(
                "part {} has {} vertices, and was reduced to the {} at most that Unity's 255 triangles allow", i,
                hull->mesh().vertices.size(), most_hull_vertices));
            HITLAB_TRY(reduced, part_for_region(hull->mesh().vertices, ColliderKind::hull, most_hull_vertices));
            parts[i] = reduced;
        }
        if (std::holds_alternative<MeshShape>(parts[i]))
            exported.notes.push_back(
                fmt::format("part {} is a mesh, which Unity allows only on static or kinematic bodies", i));
        listed.push_back(unity_part(parts[i], i));
    }
    Json::Members details{{"name", job.name}, {"hasBounds", job.model.has_value()}};
    if (job.model)
        details.insert(details.end(), {{"boundsCenter", mirrored_point(job.model->mesh.bounds().center())},
                                       {"boundsSize", xyz(job.model->mesh.bounds().size())}});
    details.emplace_back("parts", Json::list(listed));
    if (job.with_importer)
        exported.files.push_back(
            {job.path.parent_path() / "HitlabColliders.cs", std::string(unity_asset("HitlabColliders.cs"))});
    exported.files.push_back({job.path, collider_text(Collider(parts), {{"unity", Json::document(details)}})});
    return exported;
}

}  // namespace hitlab::exporters
