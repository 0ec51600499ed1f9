#include "core/base/text.hpp"
#include "core/io/export/exporters.hpp"
#include "core/mesh/convex_hull.hpp"

namespace hitlab::exporters {

Result<Exported> mjcf(const ExportJob& job) {
    Exported exported;
    const std::vector<Shape> parts = with_volume(job.parts, true, exported.notes);
    // MuJoCo has a body of that name already.
    const std::string body = xml_text(job.name == "world" ? "world_collider" : job.name);
    std::string assets;
    std::string geoms;
    for (std::size_t i = 0; i < parts.size(); ++i) {
        const std::string name = body + "_" + part_name(parts[i], i);
        const std::string attributes = std::visit(
            Overloaded{[](const Sphere& sphere) {
                           return fmt::format(R"(type="sphere" pos="{}" size="{}")", spaced(sphere.center),
                                              sphere.radius);
                       },
                       [](const Capsule& capsule) {
                           return fmt::format(R"(type="capsule" fromto="{} {}" size="{}")", spaced(capsule.a),
                                              spaced(capsule.b), capsule.radius);
                       },
                       [](const Box& box) {
                           const Quat q = box.rotation();
                           return fmt::format(R"(type="box" pos="{}" quat="{} {}" size="{}")", spaced(box.center), q.w,
                                              spaced({q.x, q.y, q.z}), spaced(box.half));
                       },
                       [&](const auto& faceted) {
                           const Mesh mesh = compacted(faceted.mesh());
                           std::vector<std::string> vertices, faces;
                           std::ranges::transform(mesh.vertices, std::back_inserter(vertices), spaced);
                           for (const auto& [a, b, c] : mesh.triangles)
                               faces.push_back(fmt::format("{} {} {}", a, b, c));
                           assets += fmt::format("    <mesh name=\"{}\" vertex=\"{}\" face=\"{}\"/>\n", name,
                                                 join(vertices, " "), join(faces, " "));
                           return fmt::format(R"(type="mesh" mesh="{}")", name);
                       }},
            parts[i]);
        geoms += fmt::format("      <geom name=\"{}\" {}/>\n", name, attributes);
        if (const auto* mesh = std::get_if<MeshShape>(&parts[i]); mesh && !is_convex(mesh->mesh())) {
            exported.notes.push_back(
                fmt::format("part {} is a concave mesh. MuJoCo's rays meet its triangles, but its contacts use its "
                            "convex hull; fit hulls to keep the hollows",
                            i));
        }
    }
    if (!assets.empty()) assets = "  <asset>\n" + assets + "  </asset>\n";
    exported.files.push_back({job.path, fmt::format("<mujoco model=\"{0}\">\n{1}  <worldbody>\n    <body "
                                                    "name=\"{0}\">\n{2}    </body>\n  </worldbody>\n</mujoco>\n",
                                                    body, assets, geoms)});
    return exported;
}

}  // namespace hitlab::exporters
