#include "core/io/export/exporters.hpp"

namespace hitlab::exporters {

Result<Exported> obj(const ExportJob& job) {
    std::string text = "# A collider from hitlab, with a group for each part.\n";
    std::size_t first = 1;
    for (std::size_t i = 0; i < job.parts.size(); ++i) {
        const Mesh mesh = surface_mesh(job.parts[i]);
        text += fmt::format("g {}\n", part_name(job.parts[i], i));
        for (const Vec3& vertex : mesh.vertices) text += fmt::format("v {}\n", spaced(vertex));
        for (const auto& [a, b, c] : mesh.triangles)
            text += fmt::format("f {} {} {}\n", first + a, first + b, first + c);
        first += mesh.vertices.size();
    }
    return Exported{{{job.path, text}}};
}

}  // namespace hitlab::exporters
