#include "core/measure/surface.hpp"

#include <meshoptimizer.h>

#include "core/base/profiler.hpp"
#include "core/geometry/nearest.hpp"
#include "core/measure/cleaning.hpp"

namespace hitlab {

Result<Surface> Surface::of(const Mesh& mesh, double weld_tolerance) {
    const ProfileScope scope("Prepare surface");
    Mesh joined = cleaned(mesh, weld_tolerance);
    if (joined.triangles.empty())
        return fail("no surface is left to measure: every triangle has collapsed to a line or a point");

    // A search spreads over adjacent triangles, and runs much faster if they are adjacent in memory too.
    const std::vector<glm::vec3> points(joined.vertices.begin(), joined.vertices.end());
    meshopt_spatialSortTriangles(joined.triangles[0].data(), joined.triangles[0].data(), 3 * joined.triangles.size(),
                                 &points[0].x, points.size(), sizeof(glm::vec3));
    return Surface(std::make_shared<Mesh>(compacted(joined)));
}

Surface::Surface(std::shared_ptr<const Mesh> mesh)
    : mesh_(std::move(mesh)),
      adjacency_(*mesh_),
      world_(make_collider({MeshShape(mesh_)})),
      angles_(mesh_->vertices.size()),
      pieces_(label_pieces(*mesh_)),
      spare_(spare_triangles(*mesh_, adjacency_)) {
    const Aabb box = Aabb::of(mesh_->vertices);
    size_ = box.diagonal();
    noise_ = rounding_noise(box);
    sides_.reserve(3 * mesh_->triangles.size());
    for (std::uint32_t corner = 0; corner < 3 * mesh_->triangles.size(); ++corner) {
        const std::uint32_t vertex = vertex_at(*mesh_, corner);
        const Vec3 along = mesh_->vertices[vertex_at(*mesh_, Adjacency::next(corner))] - mesh_->vertices[vertex];
        const Vec3 to_apex = mesh_->vertices[vertex_at(*mesh_, Adjacency::previous(corner))] - mesh_->vertices[vertex];
        const double size = length(along);
        const Vec2 apex = Vec2(dot(to_apex, along), length(cross(along, to_apex))) / size;
        sides_.push_back({size, apex, adjacency_.across(corner), vertex});
        angles_[vertex] += std::atan2(apex.y, apex.x);
        mean_edge_ += size / static_cast<double>(3 * mesh_->triangles.size());
    }
    for (std::uint32_t vertex = 0; vertex < mesh_->vertices.size(); ++vertex) kinds_.push_back(classify(vertex));
}

Surface::VertexKind Surface::classify(std::uint32_t vertex) const {
    const auto corners = adjacency_.corners_at(vertex);
    bool irregular = false;
    for (const std::uint32_t corner : corners) {
        for (const std::uint32_t each : {corner, Adjacency::previous(corner)}) {
            if (sides_[each].across == each) return VertexKind::border;
            irregular = irregular || sides_[sides_[each].across].across != each ||
                        sides_[each].apex.y < 1e-7 * sides_[each].length + 10 * noise_;
        }
    }
    if (irregular) return VertexKind::irregular;

    // The vertex is pinched if one walk round it does not pass all of its triangles.
    std::size_t passed = 0;
    std::uint32_t leaving = corners[0];
    do {
        const std::uint32_t entering = sides_[leaving].across;
        leaving = sides_[entering].vertex == vertex ? Adjacency::previous(entering) : Adjacency::next(entering);
        ++passed;
    } while (leaving / 3 != corners[0] / 3);
    if (passed != corners.size()) return VertexKind::irregular;
    return angles_[vertex] > 2 * pi + 1e-9 ? VertexKind::saddle : VertexKind::convex;
}

SurfacePoint Surface::snap(const Vec3& point) const {
    const Hit hit = closest_point(world_, point).value();
    // Project onto the triangle again, so that a distant point does not cost the result its precision.
    const SurfacePoint found{nearest_on_triangle(mesh_->corners(hit.triangle), hit.point), hit.triangle};
    if (!spare_[hit.triangle]) return found;
    // The base of a fin belongs to the surface beneath it.
    for (const std::uint32_t vertex : mesh_->triangles[hit.triangle]) {
        for (const std::uint32_t corner : adjacency_.corners_at(vertex)) {
            const Vec3 beneath = nearest_on_triangle(mesh_->corners(corner / 3), found.position);
            if (!spare_[corner / 3] && distance(beneath, found.position) <= 10 * noise_) return {beneath, corner / 3};
        }
    }
    return found;
}

std::optional<Hit> Surface::cast(Ray ray, bool sees_spares) const {
    for (;;) {
        const std::optional<Hit> hit = raycast(world_, ray, {.backfaces = true});
        if (!hit || sees_spares || !spare_[hit->triangle]) return hit;
        // Where an inner wall meets the outer surface, the ray can hit both at once.
        if (const SurfacePoint foot = snap(hit->point); !spare_[foot.triangle]) return hit;
        ray.origin = ray.at(hit->distance + 10 * noise_);
    }
}

double path_length(std::span<const Vec3> path) {
    double total = 0;
    for (std::size_t i = 1; i < path.size(); ++i) total += distance(path[i - 1], path[i]);
    return total;
}

}  // namespace hitlab
