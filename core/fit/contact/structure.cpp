#include "core/fit/contact/structure.hpp"

#include <map>
#include <set>

#include "core/mesh/union_find.hpp"

namespace hitlab::contact {
namespace {

/// A model in more pieces than this is a soup of triangles.
constexpr std::size_t max_components = 600;
constexpr std::size_t max_edges_tested = 200;
// These are in gaps.
/// A smaller component is a detail of the one that it touches.
constexpr double detail_size = 2.5;
/// In a smaller model, all that touches is one thing.
constexpr double prop_size = 20;

/// A mound is at most this share of its width high.
constexpr double mound_height = 0.25;
/// A wheel may be as far out of round as an octagon.
constexpr double wheel_unevenness = 0.08;
/// A wheel is at most this many radii wide, and it ends within this share of its radius of the ground.
constexpr double wheel_width = 2.2;
constexpr double wheel_lift = 0.1;

/// A connected component of the surface.
struct Component {
    ModelPiece piece;
    Aabb bounds;
    World world;
    std::optional<Cylinder> wheel;
    bool is_mound = false;
};

/// Returns the components, the largest first.
std::vector<Component> components_of(const Task& task, const ModelPiece& piece) {
    Mesh corners{piece.points, {}};
    for (std::uint32_t i = 0; i < piece.points.size(); ++i) corners.triangles.push_back({i, i, i});
    corners = welded(corners, task.tolerance.rounding);
    UnionFind sets(corners.vertices.size());
    for (const ModelPiece::Face& face : piece.faces) {
        for (std::uint32_t i = 1; i < face.count; ++i)
            sets.unite(corners.triangles[face.first][0], corners.triangles[face.first + i][0]);
    }
    std::map<std::uint32_t, ModelPiece> found;
    for (const ModelPiece::Face& face : piece.faces)
        found[sets.find(corners.triangles[face.first][0])].add(piece.corners_of(face), face);
    if (found.size() > max_components) found = {{0, ModelPiece{piece.points, piece.faces}}};
    std::vector<Component> components;
    for (auto& [root, part] : found) {
        const Aabb bounds = Aabb::of(part.points);
        World world = found.size() > 1 ? World(make_collider({MeshShape(part.surface())})) : World();
        components.push_back({std::move(part), bounds, std::move(world)});
    }
    std::ranges::stable_sort(components, std::greater(), [](const Component& each) { return each.bounds.diagonal(); });
    return components;
}

bool holds(const Aabb& outer, const Aabb& inner) {
    return outer.overlaps({inner.min, inner.min}) && outer.overlaps({inner.max, inner.max});
}

bool touches(const Task& task, const Component& small, const Component& large) {
    const double reach = task.tolerance.alike;
    if (!small.bounds.overlaps(large.bounds.inflated(reach))) return false;
    if (holds(large.bounds, small.bounds) && !task.analysis.air.is_seen_from(small.bounds.max)) return true;
    const std::vector<ModelPiece::Face>& faces = small.piece.faces;
    for (std::size_t i = 0; i < faces.size(); i += 1 + faces.size() / max_edges_tested) {
        const std::span<const Vec3> corners = small.piece.corners_of(faces[i]);
        const Ray edge = Ray::between(corners[i % corners.size()], corners[(i + 1) % corners.size()]);
        if (any_hit(large.world, edge, reach, {.backfaces = true, .inside = StartInside::report})) return true;
    }
    return false;
}

std::optional<Cylinder> wheel_of(const Task& task, const Component& component) {
    const double lift = component.bounds.min.y - task.analysis.ground;
    const double radius = component.bounds.size().y / 2;
    if (lift > wheel_lift * radius || radius < task.tolerance.alike) return std::nullopt;
    const std::vector<Rim> rims = rims_of(component.piece.points, wheel_unevenness);
    if (rims.size() != 1 || distance(rims[0].cylinder.a, rims[0].cylinder.b) > wheel_width * radius)
        return std::nullopt;
    Cylinder wheel = rims[0].cylinder;
    // The vehicle stands as high as it did.
    wheel.radius = wheel.a.y - (lift < task.tolerance.flush ? task.analysis.ground : component.bounds.min.y);
    return wheel;
}

/// A vehicle has at least two wheels, and a body that is off the ground.
void mark_wheels(const Task& task, std::span<Component> components) {
    if (task.analysis.footing != Footing::floor || task.options.enclose) return;
    for (Component& component : components.subspan(1)) component.wheel = wheel_of(task, component);
    const auto wheels = std::ranges::count_if(components, [](const Component& each) { return each.wheel.has_value(); });
    if (wheels >= 2) return;
    for (Component& component : components) component.wheel.reset();
}

/// Groups components into bodies, and bodies into things.
class Grouper {
public:
    Grouper(const Task& task, const ModelPiece& piece, bool as_one)
        : task_(task), piece_(piece), components_(components_of(task, piece)), as_one_(as_one) {}

    void add_things(std::vector<Thing>& things) {
        if (!as_one_) mark_wheels(task_, components_);
        const Floors& floors = task_.analysis.floors;
        const double lowest = extent_along(piece_.points, upward).x;
        for (Component& component : components_) {
            const Vec3 size = component.bounds.size();
            const double width = std::min(size.x, size.z);
            component.is_mound = !as_one_ && (!floors.all().empty() || !floors.slopes().empty()) &&
                                 component.bounds.min.y < lowest + task_.tolerance.flush &&
                                 size.y < mound_height * width && width > 2 * detail_size * task_.tolerance.gap;
        }
        UnionFind sets(components_.size());
        std::vector<int> bodies(components_.size());
        for (std::uint32_t i = 0; i < components_.size(); ++i) bodies[i] = link(i, sets, bodies);

        std::map<std::uint32_t, Thing> found;
        for (std::uint32_t i = 0; i < components_.size(); ++i) {
            Component& component = components_[i];
            for (ModelPiece::Face& face : component.piece.faces) face.body = bodies[i];
            const auto [thing, is_new] = found.try_emplace(as_one_ ? 0 : sets.find(i));
            if (is_new) thing->second = {{.cuts = piece_.cuts}, component.is_mound, component.wheel};
            thing->second.piece.add(component.piece);
        }
        for (auto& [root, thing] : found) {
            thing.piece.close_envelope(task_.tolerance);
            things.push_back(std::move(thing));
        }
    }

private:
    /// Joins a component to the larger ones that it belongs with, and returns its body.
    int link(std::uint32_t index, UnionFind& sets, std::span<const int> bodies) {
        Component& small = components_[index];
        const double gap = task_.tolerance.gap;
        for (std::uint32_t other = 0; other < components_.size(); ++other) {
            const Component& wheel = components_[other];
            if (other == index || !wheel.wheel || !holds(wheel.bounds.inflated(task_.tolerance.detail), small.bounds))
                continue;
            if (small.wheel && other > index) continue;
            small.wheel.reset();
            is_in_a_wheel_.insert(index);
            sets.unite(other, index);
            return static_cast<int>(other);
        }
        int body = static_cast<int>(index);
        if (small.wheel || small.is_mound) return body;
        const bool is_detail = small.bounds.diagonal() < detail_size * gap;
        for (std::uint32_t other = 0; other < index; ++other) {
            const Component& large = components_[other];
            if (large.wheel || large.is_mound || is_in_a_wheel_.contains(other)) continue;
            // Two trees whose crowns touch are two things, but a trunk lies under the middle of its crown.
            Vec3 middle = small.bounds.center();
            middle.y = large.bounds.center().y;
            const bool belongs = is_detail || task_.analysis.size < prop_size * gap ||
                                 large.bounds.inflated(task_.tolerance.alike).overlaps({middle, middle});
            const bool is_new = is_detail || sets.find(other) != sets.find(index);
            if (!belongs || !is_new || !touches(task_, small, large)) continue;
            sets.unite(other, index);
            if (is_detail) return bodies[other];
        }
        return body;
    }

    const Task& task_;
    const ModelPiece& piece_;
    std::vector<Component> components_;
    bool as_one_;
    std::set<std::uint32_t> is_in_a_wheel_;
};

/// Cuts a model at its lowest floor, into the slab and what stands on it.
std::pair<ModelPiece, ModelPiece> split_at(const Task& task, const ModelPiece& whole, const Floor& floor) {
    const Plane level{upward, floor.level};
    const double rounding = task.tolerance.rounding;
    // A sheet ends at a wall that stands on it, but its slab runs on underneath.
    const bool is_a_sheet = floor.level < task.analysis.ground + task.tolerance.flush;
    Aabb slab = task.analysis.tile.sides().empty() ? floor.bounds : task.analysis.bounds;
    for (const Component& component : is_a_sheet ? components_of(task, whole) : std::vector<Component>()) {
        const auto is_in_the_floor = [&](const ModelPiece::Face& face) {
            return face.normal.y > parallel && std::abs(level.height(component.piece.points[face.first])) <= rounding;
        };
        if (std::ranges::any_of(component.piece.faces, is_in_the_floor)) slab.grow(component.bounds);
    }
    slab = slab.inflated(task.tolerance.gap);
    ModelPiece below{.cuts = {level}}, above{.cuts = {level.flipped()}};
    for (const ModelPiece::Face& face : whole.faces) {
        const std::span<const Vec3> corners = whole.corners_of(face);
        const Vec2 heights = extent_along(corners, upward) - floor.level;
        if (heights.y > rounding) above.add(clipped(corners, level.flipped(), rounding), face);
        if (heights.x > rounding) continue;
        const Polygon low = clipped(corners, level, rounding);
        const bool is_a_footprint = heights.x >= -rounding && (heights.y > rounding || face.normal.y < 0);
        if (!is_a_footprint || (is_a_sheet && holds(slab, Aabb::of(low)))) below.add(low, face);
    }
    return {below, above};
}

/// The points of a piece about their centroid, and their mean distance from it.
struct Cloud {
    explicit Cloud(const ModelPiece& piece) : points(welded(piece.surface()).vertices) {
        for (const Vec3& point : points) center += point / static_cast<double>(points.size());
        for (Vec3& point : points) radius += length(point -= center) / static_cast<double>(points.size());
    }

    std::vector<Vec3> points;
    Vec3 center{0};
    double radius = 0;
};

}  // namespace

std::vector<Thing> things_of(const Task& task, const ModelPiece& whole, bool as_one) {
    std::vector<Thing> things;
    const std::vector<Floor>& floors = task.analysis.floors.all();
    if (!as_one && !floors.empty()) {
        const auto [slab, above] = split_at(task, whole, floors[0]);
        const bool is_a_slab = floors[0].is_low || !task.analysis.tile.sides().empty();
        if (is_a_slab && !slab.points.empty() && !above.points.empty()) {
            Grouper(task, slab, true).add_things(things);
            things[0].is_ground = floors[0].is_low || floors[0].level > task.analysis.bounds.max.y - task.tolerance.gap;
            Grouper(task, above, false).add_things(things);
            return things;
        }
    }
    Grouper(task, whole, as_one).add_things(things);
    return things;
}

std::optional<Affine> likeness(const ModelPiece& original, const ModelPiece& copy, double tolerance) {
    if (original.faces.size() != copy.faces.size()) return std::nullopt;
    const Cloud from(original), to(copy);
    if (!(from.radius > 0 && to.radius > 0)) return std::nullopt;
    const double scale = to.radius / from.radius;
    const auto off_axis = [](const Vec3& point) { return length(horizontal_part(point)); };
    const Vec3 outermost = std::ranges::max(from.points, {}, off_axis) * scale;
    const World target(make_collider({MeshShape(copy.surface())}));
    for (const Vec3& point : to.points) {
        if (std::hypot(off_axis(point) - off_axis(outermost), point.y - outermost.y) > tolerance) continue;
        for (const double side : {1, -1}) {
            const double turn = std::atan2(side * outermost.z, outermost.x) - std::atan2(point.z, point.x);
            const Mat3 linear = mat3_cast(angleAxis(turn, upward)) * scaling(Vec3(1, 1, side) * scale);
            const auto lands = [&](const Vec3& p) {
                return closest_point(target, to.center + linear * p, tolerance).has_value();
            };
            if (std::ranges::all_of(from.points, lands)) return Affine{linear, to.center - linear * from.center};
        }
    }
    return std::nullopt;
}

}  // namespace hitlab::contact
