#include "core/robot/own_geometry.hpp"

#include "core/fit/common/inside.hpp"
#include "core/mesh/solid.hpp"
#include "core/robot/enclosing_part.hpp"

namespace hitlab {
namespace {

/// Geometry that leaves less than this share of a link's size uncovered encloses it, but for the digits of its file.
constexpr double enclosing_rounding = 2e-6;
/// Gaps are measured to this share of a link's size. Overlapping spheres are slow to measure, and are never a close
/// fit.
constexpr double measuring_slack = 1e-4, sphere_measuring_slack = 1e-3;
/// A vertex at a sharp tip moves by at most this many times the offset.
constexpr double max_miter = 2;
constexpr int growth_attempts = 3;

/// Tells what a collider's meshes surround.
class MeshInterior {
public:
    explicit MeshInterior(const ColliderPtr& collider) : world_(collider), collider_(*collider) {
        for (const Shape& part : collider->parts())
            faces_outward_.push_back(as_mesh(part) && inspect(*as_mesh(part)).volume &&
                                     as_mesh(part)->signed_volume() > 0);
    }

    [[nodiscard]] bool has(const Vec3& point) const {
        // In a closed mesh, one ray settles it for nearly every point.
        constexpr Vec3 direction{0.36, 0.48, 0.8};
        const std::optional<Hit> hit = raycast(world_, {point, direction}, two_sided);
        if (hit && faces_outward_[hit->part] &&
            dot(area_normal(as_mesh(collider_.parts()[hit->part])->corners(hit->triangle)), direction) > 0)
            return true;
        return is_enclosed(world_, point);
    }

private:
    World world_;
    const Collider& collider_;
    std::vector<bool> faces_outward_;
};

/// Moves each vertex of a closed mesh outward by `offset`, and by as much more as `points` lie outside its faces.
/// Returns nothing for an open mesh.
std::optional<Mesh> offset_mesh(const Mesh& source, std::span<const Vec3> points, double offset) {
    std::optional<Mesh> mesh = closed_outward(source);
    if (!mesh) return mesh;
    const World world(make_collider({MeshShape(*mesh)}));
    std::vector<double> lacks(mesh->vertices.size());
    for (const Vec3& point : points) {
        const Hit hit = closest_point(world, point).value();
        for (const std::uint32_t vertex : mesh->triangles[hit.triangle])
            lacks[vertex] = std::max(lacks[vertex], hit.distance);
    }
    std::vector<std::vector<Vec3>> normals(mesh->vertices.size());
    std::vector<Vec3> sums(normals.size(), Vec3(0));
    for (std::size_t i = 0; i < mesh->triangles.size(); ++i) {
        const Corners t = mesh->corners(i);
        if (!(length(area_normal(t)) > 0)) continue;
        for (int corner = 0; corner < 3; ++corner) {
            const double cosine =
                dot(normalize(t[(corner + 1) % 3] - t[corner]), normalize(t[(corner + 2) % 3] - t[corner]));
            const std::uint32_t vertex = mesh->triangles[i][corner];
            sums[vertex] +=
                normals[vertex].emplace_back(normalize(area_normal(t))) * std::acos(std::clamp(cosine, -1.0, 1.0));
        }
    }
    for (std::size_t i = 0; i < sums.size(); ++i) {
        const Vec3 outward = normalize_or(sums[i], Vec3(0));
        if (!normals[i].empty())
            mesh->vertices[i] +=
                outward * ((offset + lacks[i]) / std::max(extent_along(normals[i], outward).x, 1 / max_miter));
    }
    return mesh;
}

/// Moves a lone mesh out to the vertices that it misses, where a uniform growth would bulge twice as far.
ColliderPtr fitted_over(const ColliderPtr& collider, const Mesh& exposed, double margin) {
    const Mesh* const concave = collider->parts().size() == 1 ? as_mesh(collider->parts()[0]) : nullptr;
    if (!concave) return collider;
    const MeshInterior interior(collider);
    std::vector<Vec3> missed;
    std::ranges::copy_if(exposed.vertices, std::back_inserter(missed),
                         [&](const Vec3& point) { return !interior.has(point); });
    std::optional<Mesh> mesh = offset_mesh(*concave, missed, margin);
    return mesh ? make_collider({MeshShape(*std::move(mesh))}) : collider;
}

ColliderPtr grown_collider(const Collider& collider, double offset) {
    std::vector<Shape> parts;
    for (const Shape& part : collider.parts()) {
        const Mesh* const concave = as_mesh(part);
        std::optional<Mesh> mesh = concave ? offset_mesh(*concave, {}, offset) : std::nullopt;
        if (concave && !mesh) return nullptr;
        parts.push_back(mesh ? Shape(MeshShape(*std::move(mesh))) : padded_part(part, offset));
    }
    return make_collider(std::move(parts));
}

double slack_for(const Collider& visual, const Collider& collider) {
    const bool has_spheres = std::ranges::count(collider.parts(), ShapeType::sphere, type_of) > 1;
    return (has_spheres ? sphere_measuring_slack : measuring_slack) * visual.bounds().diagonal();
}

FarthestPoint most_uncovered(const Collider& visual, const Mesh& exposed, const ColliderPtr& collider) {
    const double size = visual.bounds().diagonal();
    FarthestOptions options{.slack = slack_for(visual, *collider), .above = enclosing_rounding * size};
    std::optional<MeshInterior> interior;
    if (!std::ranges::all_of(collider->parts(), is_solid)) {
        interior.emplace(collider);
        options.counts = [&](const Vec3& point, std::uint32_t /*tag*/) { return !interior->has(point); };
        options.finest = hiding_reach * size;
        options.leaves_out_inside = true;
    }
    return farthest_from(DistanceTarget(collider), tagged_triangles(exposed), options);
}

}  // namespace

SurfaceGap measure_link_gap(const ColliderPtr& visual, const Mesh& exposed, const ColliderPtr& collider) {
    const DistanceTarget model(visual);
    std::function<bool(const Vec3&)> is_in_link;
    if (std::ranges::all_of(collider->parts(), is_solid))
        is_in_link = [&](const Vec3& point) { return is_enclosed(model.world(), point); };
    SurfaceGap gap =
        measure_gap(model, {}, DistanceTarget(collider), slack_for(*visual, *collider), -infinity, is_in_link);
    if (exposed.triangles.empty()) return gap;
    const FarthestPoint uncovered = most_uncovered(*visual, exposed, collider);
    gap.uncovered = uncovered.distance;
    if (gap.uncovered > gap.bulge) gap.place = uncovered.point;
    return gap;
}

OwnGeometry judge_own_geometry(const Link& link, const Mesh& exposed, double max_growth, double padding) {
    assert(link.visual && link.collision);
    const auto uncovered_by = [&](const ColliderPtr& collider) {
        return most_uncovered(*link.visual, exposed, collider).distance;
    };
    const double at_first = uncovered_by(link.collision);
    const auto enclosed_by = [&](const ColliderPtr& collider) {
        return OwnGeometry{collider, measure_link_gap(link.visual, {}, collider)};
    };
    if (at_first == 0 && padding == 0) return enclosed_by(link.collision);
    // Tuned parts stay as they are, so the rest would have to grow over them.
    if (at_first > max_growth || !link.tuned_parts.empty()) return {};
    const double margin = 2 * measuring_slack * link.visual->bounds().diagonal();
    const ColliderPtr start = fitted_over(link.collision, exposed, margin);
    double uncovered = start == link.collision ? at_first : uncovered_by(start), growth = 0;
    if (uncovered == 0 && padding == 0) return enclosed_by(start);
    for (int attempt = 0; attempt < growth_attempts; ++attempt) {
        growth += 1.1 * uncovered + margin;
        const ColliderPtr grown = grown_collider(*start, growth + padding);
        if (!grown) break;
        uncovered = uncovered_by(grown);
        if (uncovered == 0) return enclosed_by(grown);
    }
    return {};
}

}  // namespace hitlab
