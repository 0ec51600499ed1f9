#include "core/fit/search/steps.hpp"

#include "core/fit/bounding.hpp"
#include "core/fit/contact/contact_fit.hpp"
#include "core/mesh/axes.hpp"
#include "core/mesh/convex_hull.hpp"

namespace hitlab::search {
namespace {

/// The gap that counts as exact, as a share of the diagonal: a tenth of the score's default tolerance.
constexpr double exact_gap = 0.002;
/// A model is a box, a ball or a capsule if it fills this much of one.
constexpr double exact_fill = 0.97;

/// Returns whether a mesh lies on its hull. Unlike volumes, this detects a narrow hole and needs no closed mesh.
bool lies_on(const Mesh& mesh, const Mesh& hull, const ColliderPtr& model) {
    const double slack = 0.25 * exact_gap * model->bounds().diagonal();
    const auto is_on = [&](const Mesh& surface, const ColliderPtr& other) {
        const World world(other);
        return std::ranges::all_of(sample_surface(surface, 4000), [&](const SurfaceSample& at) {
            return closest_point(world, at.point, slack).has_value();
        });
    };
    return is_on(hull, model) && is_on(mesh, make_collider({MeshShape(hull)}));
}

/// Returns the closest single hull within the vertex limit, or nothing if it is far enough off to affect shots.
std::optional<Shape> hull_of_fewer_corners(const ColliderPtr& model, const FitOptions& options) {
    FitOptions single = options;
    single.parts = 1;
    single.shapes = {ShapeType::hull};
    for (const double share : {1.0, 2.5, 6.0, 10.0}) {
        single.max_gap = share * exact_gap * model->bounds().diagonal();
        const std::vector<Shape> parts = contact::parts_within_gap(model, single, nullptr);
        if (!parts.empty()) return parts[0];
    }
    return std::nullopt;
}

}  // namespace

std::optional<Shape> convex_whole(const ColliderPtr& model, const FitOptions& options) {
    if (!options.locked.empty()) return std::nullopt;
    const Mesh& mesh = *as_mesh(model->parts()[0]);
    const Result<Mesh> hull = convex_hull(compacted(mesh).vertices);
    const double size = model->bounds().diagonal();
    if (!hull || hull->signed_volume() < 1e-9 * std::pow(size, 3) || !lies_on(mesh, *hull, model)) return std::nullopt;
    const std::vector<Vec3>& corners = hull->vertices;

    const double margin = options.enclose ? 1e-9 * size : 0;
    if (options.kind == ColliderKind::hulls) {
        if (std::ssize(corners) > options.hull_vertices) return hull_of_fewer_corners(model, options);
        Vec3 center(0);
        for (const Vec3& corner : corners) center += corner / static_cast<double>(corners.size());
        std::vector<Vec3> wider = corners;
        for (Vec3& corner : wider) corner += (corner - center) * (margin / size);
        const Result<Hull> whole = Hull::around(wider);
        return whole ? std::optional<Shape>(*whole) : std::nullopt;
    }
    const Box box = bounding_box(corners, 0.0001);
    const Sphere ball = bounding_sphere(corners);
    const Capsule capsule = bounding_capsule(corners);
    const std::array<std::pair<ColliderKind, Shape>, 3> primitives{
        {{ColliderKind::boxes, Box{box.center, box.half + margin, box.axes}},
         {ColliderKind::spheres, Sphere{ball.center, ball.radius + margin}},
         {ColliderKind::capsules, Capsule{capsule.a, capsule.b, capsule.radius + margin}}}};
    for (const auto& [kind, part] : primitives) {
        const bool is_allowed = options.kind == kind || options.kind == ColliderKind::primitives;
        if (is_allowed && hull->signed_volume() >= exact_fill * volume_of(part)) return part;
    }
    return std::nullopt;
}

std::vector<Shape> exact_blocks(const ColliderPtr& model, const FitOptions& options, Progress* progress) {
    if (!is_blocky(*as_mesh(model->parts()[0]))) return {};
    FitOptions blocky = options;
    blocky.shapes = {options.kind == ColliderKind::hulls ? ShapeType::hull : ShapeType::box};
    blocky.max_gap = exact_gap * model->bounds().diagonal();
    blocky.effort = 0.5 * std::max(options.effort, 1.0);
    return contact::parts_within_gap(model, blocky, progress);
}

}  // namespace hitlab::search
