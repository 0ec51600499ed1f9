#include "core/io/engines/obj/obj.hpp"

#include "core/io/engines/names.hpp"

namespace hitlab::writers {

Result<std::string> write_obj(const ExportScene& scene, Exported& exported) {
    const ExportCollider& collider = scene.colliders.at(0);
    // A space would start a second name, a hash a comment, and a backslash would join the next line.
    const std::vector<std::string> names = part_names(collider, " #\\");
    UniqueNames groups;
    std::string text = "# A collider from hitlab, with a group for each part.\n";
    std::size_t first = 1;
    for (std::size_t i = 0; i < names.size(); ++i) {
        const Mesh mesh = surface_mesh(collider.parts[i].shape);
        text += fmt::format("g {}\n", groups.take(mesh_name(names[i])));
        for (const Vec3& vertex : mesh.vertices) text += fmt::format("v {}\n", spaced(vertex));
        for (const auto& [a, b, c] : mesh.triangles)
            text += fmt::format("f {} {} {}\n", first + a, first + b, first + c);
        first += mesh.vertices.size();
    }
    if (scene.nodes.at(0).body != BodyDef{} || scene.nodes.at(0).layer)
        exported.notes.emplace_back("an OBJ holds only the shapes, and no body, layer, material or mass");
    return text;
}

}  // namespace hitlab::writers
