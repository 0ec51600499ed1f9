#include "core/fit/contact/task.hpp"

#include "core/base/parallel.hpp"
#include "core/fit/bounding.hpp"
#include "core/fit/common/distance.hpp"
#include "core/fit/common/symmetry.hpp"
#include "core/fit/contact/piece.hpp"
#include "core/mesh/axes.hpp"

namespace hitlab::contact {
namespace {

using Analysis = ContactChecker::Analysis;

// These are shares of the gap. They are below 1 to leave a margin for tools that measure differently.
constexpr double witness_distance = 0.975;
constexpr double fault_distance = 0.985;
// These are shares of an opening's width. The check requires 0.75.
constexpr double witness_width = 0.82;
constexpr double fault_width = 0.79;

constexpr std::size_t witness_samples = 4000;

/// Places a witness off a surface sample. If it is too near another wall, it slides into the crease between the two,
/// where a hull that spans the corner bulges first.
std::optional<Vec3> witness_off(const Analysis& analysis, const SurfaceSample& at, std::span<const Plane> hull) {
    const double wanted = witness_distance * analysis.max_gap;
    Vec3 point = at.point + at.normal * wanted;
    for (int push = 0; push < 6; ++push) {
        if (height_above(hull, point) > 0) return std::nullopt;
        const std::optional<Hit> near_by = closest_point(analysis.model.world(), point, 0.995 * wanted);
        if (!near_by) return analysis.air.has_ball_at(point) ? std::optional(point) : std::nullopt;
        if (dot(near_by->normal, at.normal) < -0.9) return std::nullopt;
        point = near_by->point + near_by->normal * wanted;
    }
    return std::nullopt;
}

/// Returns the initial witnesses, without those outside `hull`.
std::vector<Vec3> witnesses_of(const Analysis& analysis, std::span<const Plane> hull) {
    const std::vector<SurfaceSample> samples = sample_surface(analysis.mesh, witness_samples);
    std::vector<std::optional<Vec3>> found(2 * samples.size());
    parallel_for(found.size(), 256, [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i)
            found[i] =
                witness_off(analysis, {samples[i / 2].point, samples[i / 2].normal * (i % 2 ? -1.0 : 1.0)}, hull);
    });
    std::vector<Vec3> witnesses;
    for (const std::optional<Vec3>& point : found) {
        if (point) witnesses.push_back(*point);
    }
    for (const Bore& bore : analysis.bores) {
        if (!bore.passage || witnesses.size() > 2 * witness_samples) continue;
        const Mat3 basis = basis_around(bore.axis);
        constexpr int count = 160;
        for (int i = 0; i < count; ++i) {
            const double angle = 2 * pi * std::numbers::phi * i;
            const Vec3 point =
                bore.center + basis * Vec3(witness_width * bore.radius * Vec2(std::cos(angle), std::sin(angle)),
                                           std::lerp(bore.passage->x, bore.passage->y, (i + 0.5) / count));
            if (height_above(hull, point) <= 0) witnesses.push_back(point);
        }
    }
    return witnesses;
}

}  // namespace

Task::Task(const Analysis& model, const FitOptions& asked, std::vector<ShapeType> allowed)
    : analysis(model),
      options(asked),
      shapes(std::move(allowed)),
      gap(model.max_gap),
      flush(std::min(0.03 * gap, 0.002 * model.size)),
      frame(model.frame),
      is_blocky(hitlab::is_blocky(model.mesh)),
      deepest_shave(asked.enclose ? 0 : 0.1 * gap),
      may_drop_detail(!asked.enclose) {
    const Vec3 center = bounding_box(analysis.mesh.vertices, frame).center;
    // Props are often slightly asymmetric on purpose, so detail well under the gap is ignored. But a mirrored part
    // encloses its piece only if the model is exactly symmetric.
    const double tolerance =
        options.enclose && !options.symmetric ? 0.02 * gap : std::min(0.6 * gap, 0.035 * analysis.size);
    for (const int axis : {0, 2}) {
        const Plane mirror = Plane::through(center, frame[axis]);
        if ((options.locked.empty() || options.symmetric) &&
            mirror_error(analysis.model, analysis.mesh, mirror,
                         {.mean = 0.1 * tolerance, .cap = gap, .max = tolerance}))
            mirrors.push_back(mirror);
    }
    if (const auto other =
            options.symmetric && mirrors.empty() ? find_mirror(analysis.model.collider()) : std::nullopt) {
        mirrors.push_back(*other);
        if (max_magnitude(other->normal * frame) < 1 - 1e-9) frame = nearest_upright(basis_around(other->normal));
    }
    // A hull stays within the model's convex hull, but other shapes do not.
    const bool has_hulls = allows(ShapeType::hull);
    witnesses = witnesses_of(analysis,
                             has_hulls ? rough_hull(analysis.mesh.vertices, flush, 128).planes : std::vector<Plane>());
}

std::vector<Affine> Task::images(MirrorSet set) const {
    assert(set <= all_mirrors());
    std::vector<Affine> all(1);
    for (std::size_t i = 0; i < mirrors.size(); ++i) {
        if (!(set >> i & 1)) continue;
        const Vec3& normal = mirrors[i].normal;
        const Affine reflection{Mat3(1) - 2.0 * outerProduct(normal, normal), normal * (2 * mirrors[i].offset)};
        for (std::size_t k = 0, count = all.size(); k < count; ++k) all.push_back(reflection * all[k]);
    }
    return all;
}

// Points inside the model need no test, since other parts cover and hide them.
std::optional<Vec3> Task::fault_of(const Shape& part) const {
    const double floor = analysis.floor;
    std::vector<TaggedTriangle> patches = tagged_triangles(surface_mesh(part));
    std::erase_if(patches, [&](const TaggedTriangle& patch) {
        const Vec2 heights = extent_along(patch.corners, upward) - floor;
        return normalize_or(area_normal(patch.corners), -upward).y < -0.99 &&
               std::max(-heights.x, heights.y) < 0.8 * hiding_reach * analysis.size;
    });
    const FarthestPoint worst = farthest_from(
        analysis.model, patches,
        {.slack = 0.005 * gap,
         .above = fault_distance * gap,
         .enough = fault_distance * gap,
         .counts = [&](const Vec3& point,
                       std::uint32_t) { return point.y < floor - flush || analysis.air.has_ball_at(point); },
         // So small a triangle cannot reach from deep in the solid to far into the air.
         .finest = 0.9 * gap,
         .leaves_out_inside = true});
    if (worst.distance > 0) return worst.point;

    const World world(make_collider({part}));
    for (const Bore& bore : analysis.bores) {
        if (!bore.passage) continue;
        const Ray ray{bore.center + bore.axis * bore.passage->x, bore.axis, bore.passage->y - bore.passage->x};
        std::optional<Hit> hit = closest_point(world, ray.origin, fault_width * bore.radius);
        if (!hit) hit = sphere_cast(world, ray, fault_width * bore.radius);
        if (hit) return hit->point;
    }
    return std::nullopt;
}

void Task::add_witness(const Vec3& fault) {
    const std::optional<Hit> nearest = closest_point(analysis.model.world(), fault);
    const Vec3 point = nearest->point + nearest->normal * std::min(nearest->distance, witness_distance * gap);
    witnesses.push_back(point);
}

}  // namespace hitlab::contact
