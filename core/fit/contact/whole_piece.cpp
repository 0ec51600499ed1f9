#include "core/fit/contact/piece.hpp"

#include <map>

#include "core/base/parallel.hpp"
#include "core/mesh/simplify.hpp"
#include "core/mesh/union_find.hpp"

namespace hitlab::contact {
namespace {

constexpr std::size_t few_triangles = 1500;
constexpr std::size_t max_triangles = 24'000;
/// A bump on a floor is a stud or a pebble if it is narrower than this share of the model.
constexpr double stud_width = 1.0 / 3;

/// Returns a simplified mesh that is close to the model, judged by samples.
Mesh simplified_model(const Task& task) {
    const Mesh& mesh = task.analysis.mesh;
    if (mesh.triangles.size() <= 2 * few_triangles) return mesh;
    // What is stood on or rolled on must stay exact.
    const Analysis& analysis = task.analysis;
    const bool is_delicate = !analysis.floors.all().empty() || !analysis.floors.slopes().empty();
    double error =
        is_delicate ? std::min(task.tolerance.simplified, analysis.floors.tolerance()) : task.tolerance.simplified;
    if (analysis.rolling.cylinder()) error = std::min(error, task.tolerance.flush);
    const std::vector<SurfaceSample> samples = sample_surface(mesh, 2000);
    for (std::size_t count = few_triangles; count < mesh.triangles.size(); count *= 2) {
        Mesh fewer = simplified(mesh, count);
        if (fewer.triangles.empty()) continue;
        const World world(make_collider({MeshShape(fewer)}));
        const auto is_near = [&](const SurfaceSample& at) { return closest_point(world, at.point, error).has_value(); };
        if (count >= max_triangles || std::ranges::all_of(samples, is_near)) return fewer;
    }
    return mesh;
}

/// Presses the studs, pebbles and markings on a floor into it. Wider bumps are kept while there are parts to spare.
void flatten_onto(const Task& task, const Floor& floor, Mesh& mesh) {
    const Tolerances& tolerance = task.tolerance;
    const auto is_above = [&](std::uint32_t vertex) { return mesh.vertices[vertex].y > floor.level + tolerance.flush; };
    UnionFind bumps(mesh.vertices.size());
    for (const Triangle& t : mesh.triangles) {
        for (int i = 0; i < 3; ++i) {
            if (is_above(t[i]) && is_above(t[(i + 1) % 3])) bumps.unite(t[i], t[(i + 1) % 3]);
        }
    }
    std::map<std::uint32_t, Aabb> extents;
    for (std::uint32_t i = 0; i < mesh.vertices.size(); ++i) {
        if (is_above(i)) extents[bumps.find(i)].grow(mesh.vertices[i]);
    }
    const auto is_detail = [&](const Aabb& bump) {
        const double height = bump.max.y - floor.level;
        const auto is_on_it = [&](const Floor& other) {
            return other.level > floor.level && bump.inflated(tolerance.flush).overlaps(other.bounds);
        };
        if (height > tolerance.detail || task.is_a_kerb(bump) || !bump.inflated(tolerance.gap).overlaps(floor.bounds) ||
            std::ranges::any_of(task.analysis.floors.all(), is_on_it))
            return false;
        const Vec3 widths = horizontal_part(bump.size()) / max_component(horizontal_part(task.analysis.bounds.size()));
        return !task.strategy.keeps_heights &&
               (task.strategy.is_thrifty || height <= tolerance.snug || max_component(widths) < stud_width);
    };
    std::erase_if(extents, [&](const auto& bump) { return !is_detail(bump.second); });
    for (std::uint32_t i = 0; i < mesh.vertices.size(); ++i) {
        double& height = mesh.vertices[i].y;
        const bool is_in_it =
            std::abs(height - floor.level) <= std::max(tolerance.flush, task.analysis.floors.tolerance());
        const bool is_a_foot =
            height < task.analysis.ground + tolerance.rounding && !task.analysis.floors.lies_on_a_sheet();
        if ((is_in_it && !is_a_foot) || (is_above(i) && extents.contains(bumps.find(i)))) height = floor.level;
    }
}

/// Returns the height at which parts end: the model's level top, ignoring any small thing that stands on it.
double ceiling_of(const Task& task) {
    const Analysis& analysis = task.analysis;
    const double highest = analysis.bounds.max.y;
    double level = analysis.top.level().value_or(highest);
    for (const Floor& floor : analysis.floors.all()) {
        if (floor.level > level - search_share * top_tolerance * analysis.size && analysis.top.level())
            level = floor.level;
    }
    return std::max(level, highest - task.tolerance.detail);
}

ModelPiece::Face facing_of(const Task& task, const Corners& triangle) {
    const Vec3 normal = normalize_or(area_normal(triangle), upward);
    const Vec3 center = (triangle[0] + triangle[1] + triangle[2]) / 3.0;
    const Vec3 off = normal * (task.tolerance.flush / 10);
    // There is no air under the floor, but a sheet that lies on the floor is still a sheet.
    const auto is_air = [&](const Vec3& point) {
        return point.y < task.analysis.ground || task.analysis.air.is_seen_from(point);
    };
    const bool has_front = is_air(center + off);
    const bool has_back = is_air(center - off);
    const bool is_reversed = has_back && (!has_front || normal.y < -nearly_parallel);
    return {.normal = is_reversed ? -normal : normal, .is_sheet = has_front && has_back};
}

/// Clips from triangles what the locked parts already cover.
class LockedParts {
public:
    explicit LockedParts(const Task& task) : task_(task) {
        for (const Shape& part : task.options.locked) {
            worlds_.emplace_back(make_collider({part}));
            std::vector<Plane>& planes = solids_.emplace_back();
            const Mesh mesh = surface_mesh(part, 16);
            if (is_solid(part) && mesh.signed_volume() > 0) planes = face_planes(mesh);
            for (Plane& plane : planes) plane.offset += task.tolerance.rounding;
        }
    }

    [[nodiscard]] std::vector<Polygon> rest_of(const Corners& triangle) const {
        std::vector<Polygon> rest{Polygon(triangle.begin(), triangle.end())};
        for (const std::vector<Plane>& planes : solids_) {
            if (!planes.empty()) subtract(rest, planes, task_.tolerance.rounding);
        }
        const double reach = task_.options.enclose ? 0 : task_.tolerance.left_out;
        for (const World& world : worlds_) {
            const auto is_near = [&](const Vec3& point) { return closest_point(world, point, reach).has_value(); };
            std::erase_if(rest, [&](const Polygon& polygon) { return std::ranges::all_of(polygon, is_near); });
        }
        return rest;
    }

private:
    const Task& task_;
    std::vector<World> worlds_;
    std::vector<std::vector<Plane>> solids_;
};

}  // namespace

ModelPiece whole_piece(const Task& task) {
    const Analysis& analysis = task.analysis;
    Mesh mesh = welded(simplified_model(task));
    std::vector<ModelPiece::Face> facings(mesh.triangles.size());
    parallel_for(facings.size(), 128, [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i) facings[i] = facing_of(task, mesh.corners(i));
    });
    if (!task.options.enclose) {
        for (const Floor& floor : analysis.floors.all()) flatten_onto(task, floor, mesh);
        const double ceiling = task.strategy.keeps_heights ? infinity : ceiling_of(task);
        for (Vec3& vertex : mesh.vertices) vertex.y = std::min(vertex.y, ceiling);
    }
    const LockedParts locked(task);
    ModelPiece piece;
    const auto add = [&](const Corners& triangle, const ModelPiece::Face& facing) {
        for (const Polygon& polygon : locked.rest_of(triangle)) piece.add(polygon, facing);
    };
    for (std::size_t i = 0; i < facings.size(); ++i) add(mesh.corners(i), facings[i]);
    // Simplification may have removed the feet. Each is tied to the nearest vertex, so as to belong to its body.
    for (const Vec3& foot : analysis.stance.feet()) {
        const Vec3 nearest =
            std::ranges::min(mesh.vertices, {}, [&](const Vec3& v) { return length_squared(v - foot); });
        if (mesh.triangles.size() < analysis.mesh.triangles.size()) add({nearest, foot, foot}, {.normal = -upward});
    }
    if (!piece.points.empty()) piece.close_envelope(task.tolerance);
    return piece;
}

}  // namespace hitlab::contact
