#include "core/fit/contact/task.hpp"

#include "core/base/parallel.hpp"
#include "core/fit/bounding.hpp"
#include "core/fit/common/symmetry.hpp"
#include "core/mesh/axes.hpp"

namespace hitlab::contact {
namespace {

constexpr std::size_t witness_samples = 4000;
constexpr std::size_t frame_samples = 600;
/// A kerb is at least this share of its tile's width high. Kits are scaled freely, so this is no length.
constexpr double min_kerb_height = 0.012;
constexpr int max_slides = 6;
/// Two walls face each other if the cosine between their normals is below this.
constexpr double opposed = -0.9;

/// Places a witness off a surface sample. If it is too near another wall, it slides into the crease between the two,
/// where a hull that spans the corner bulges first.
std::optional<Vec3> witness_off(const Analysis& analysis, const SurfaceSample& at, const Tolerances& tolerance) {
    Vec3 point = at.point + at.normal * tolerance.witness;
    for (int slide = 0; slide < max_slides && analysis.bounds.inflated(tolerance.gap).overlaps({point, point});
         ++slide) {
        const auto near_by = closest_point(analysis.model.world(), point, tolerance.witness - tolerance.rough / 6);
        if (!near_by) return analysis.air.has_ball_at(point) ? std::optional(point) : std::nullopt;
        if (dot(near_by->normal, at.normal) < opposed) return std::nullopt;
        point = near_by->point + near_by->normal * tolerance.witness;
    }
    return std::nullopt;
}

}  // namespace

Shape placed(const Shape& part, const Affine& image) {
    if (image == Affine{}) return part;
    if (type_of(part) != ShapeType::box) return transformed(part, image);
    const Box& box = std::get<Box>(part);
    const Mat3 turned = image.linear * box.axes;
    const Mat3 axes = nearest_upright(turned / length(turned[0]));
    return Box{image(box.center),
               {dot(absolute(axes[0] * turned), box.half), dot(absolute(axes[1] * turned), box.half),
                dot(absolute(axes[2] * turned), box.half)},
               axes};
}

std::vector<Witness> first_witnesses(const Analysis& analysis) {
    const Tolerances tolerance{analysis.max_gap, analysis.size};
    const std::vector<SurfaceSample> samples = sample_surface(analysis.mesh, witness_samples);
    std::vector<std::optional<Vec3>> found(2 * samples.size());
    parallel_for(found.size(), 256, [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i) {
            const SurfaceSample& at = samples[i / 2];
            found[i] = witness_off(analysis, {at.point, i % 2 ? -at.normal : at.normal}, tolerance);
        }
    });
    std::vector<Witness> witnesses;
    for (const std::optional<Vec3>& point : found) {
        if (point) witnesses.push_back({*point});
    }
    for (const Constraint* constraint : analysis.constraints()) constraint->add_witnesses(witnesses);
    return witnesses;
}

Task::Task(const Analysis& model, const FitOptions& asked, const Strategy& liberties, std::vector<Witness> known)
    : analysis(model),
      options(asked),
      strategy(liberties),
      tolerance{model.max_gap, model.size},
      frame(model.frame),
      witnesses(std::move(known)) {
    find_mirrors(analysis.mesh);
    const auto other = options.symmetric && mirrors.empty() ? find_mirror(analysis.model.collider()) : std::nullopt;
    if (!other) return;
    mirrors.push_back(*other);
    if (max_magnitude(other->normal * frame) < identical) frame = nearest_upright(basis_around(other->normal));
}

Task Task::focused_on(const Mesh& surface) const {
    Task task = *this;
    if (surface.area() > 0) task.frame = dominant_axes(sample_surface(surface, frame_samples));
    task.mirrors.clear();
    task.find_mirrors(surface);
    const Aabb around = bounds(bounding_box(surface.vertices, task.frame)).inflated(tolerance.gap);
    std::erase_if(task.witnesses, [&](const Witness& witness) {
        return !around.overlaps({witness.point, witness.point});
    });
    return task;
}

void Task::find_mirrors(const Mesh& surface) {
    if (!options.symmetric && (!options.locked.empty() || !strategy.uses_symmetry || !(surface.area() > 0))) return;
    const Vec3 center = bounding_box(surface.vertices, frame).center;
    // A mirrored part encloses its piece only if the model is exactly symmetric.
    const double most = options.enclose && !options.symmetric ? tolerance.flush : tolerance.asymmetry;
    for (const int axis : {0, 2}) {
        // The image of a tile in a tilted mirror does not end at its sides.
        if (!analysis.tile.sides().empty() && std::abs(dot(frame[axis], upward)) > 1 - nearly_parallel) continue;
        const Plane mirror = Plane::through(center, frame[axis]);
        if (mirror_error(analysis.model, surface, mirror, {.mean = most / 10, .cap = tolerance.gap, .max = most}))
            mirrors.push_back(mirror);
    }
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
std::optional<Vec3> Task::bulge_of(const Shape& part) const {
    std::vector<TaggedTriangle> patches = tagged_triangles(surface_mesh(part));
    std::erase_if(patches, [&](const TaggedTriangle& patch) {
        const Vec2 heights = extent_along(patch.corners, upward) - analysis.ground;
        return normalize_or(area_normal(patch.corners), -upward).y < -nearly_parallel &&
               std::max(-heights.x, heights.y) < search_share * hiding_reach * analysis.size;
    });
    // What a point in the solid sees is in the solid too, and one ray tells that far sooner than the air can.
    const Vec3 middle = bounds(part).center() + tolerance.flush * Vec3(0.3, 0.2, 0.1);
    const bool has_solid_middle = middle.y > analysis.ground && !analysis.air.is_seen_from(middle);
    const auto is_in_the_air = [&](const Vec3& point, std::uint32_t /*tag*/) {
        const auto is_near = [&](const Vec3& bulge) { return distance(point, bulge) < 2 * tolerance.gap; };
        if (point.y < analysis.ground - tolerance.flush || std::ranges::any_of(exposed, is_near)) return true;
        if (has_solid_middle && !any_hit(analysis.model.world(), Ray::between(middle, point), 0, two_sided))
            return false;
        return analysis.air.has_ball_at(point);
    };
    const FarthestPoint worst = farthest_from(analysis.model, patches,
                                              {.slack = (tolerance.gap - tolerance.bulge) / 3,
                                               .above = tolerance.bulge,
                                               .enough = tolerance.bulge,
                                               .counts = is_in_the_air,
                                               .finest = tolerance.hidden_patch,
                                               .leaves_out_inside = exposed.empty()});
    return worst.distance > 0 ? std::optional(worst.point) : std::nullopt;
}

std::optional<Fault> Task::breach_of(const Shape& part, const Outline& piece) const {
    if (type_of(part) == ShapeType::box && is_crooked(std::get<Box>(part).axes)) return Fault{};
    const World world(make_collider({part}));
    for (const Constraint* constraint : analysis.constraints()) {
        if (std::optional<Fault> fault = constraint->fault_of({part, world, piece})) return fault;
    }
    if (strategy.keeps_landings && analysis.landings.fault_of({part, world, piece})) return Fault{};
    const Aabb box = bounds(part);
    for (const Witness& witness : witnesses) {
        if (witness.is_firm && box.overlaps({witness.point, witness.point}) && closest_point(world, witness.point, 0))
            return Fault{};
    }
    return std::nullopt;
}

std::optional<Fault> Task::fault_of(const Shape& part, const Outline& piece) const {
    const World world(make_collider({part}));
    const auto is_near = [&](const Vec3& point) { return closest_point(world, point, tolerance.left_out).has_value(); };
    if (!std::ranges::all_of(piece.mesh.vertices, is_near)) return Fault{};
    if (std::optional<Fault> breach = breach_of(part, piece)) return breach;
    const std::optional<Vec3> bulge = bulge_of(part);
    return bulge ? std::optional(Fault{witness_for(*bulge)}) : std::nullopt;
}

bool Task::is_a_kerb(const Aabb& thing) const {
    if (strategy.is_thrifty || analysis.floors.all().empty()) return false;
    const double height = thing.max.y - analysis.floors.all()[0].level;
    const auto reaches = [&](const Plane& side) {
        return std::max(side.height(thing.min), side.height(thing.max)) > -tolerance.snug;
    };
    const Vec3 size = analysis.bounds.size();
    return height > min_kerb_height * std::min(size.x, size.z) && height < tolerance.gap &&
           std::ranges::any_of(analysis.tile.sides(), reaches);
}

Witness Task::witness_for(const Vec3& bulge) const {
    const Hit nearest = closest_point(analysis.model.world(), bulge).value();
    return {nearest.point + nearest.normal * std::min(nearest.distance, tolerance.witness)};
}

}  // namespace hitlab::contact
