// What every reader of robots works out once the links are read.

#include "core/base/parallel.hpp"
#include "core/fit/common/distance.hpp"
#include "core/robot/enclosing_part.hpp"

namespace hitlab {
namespace {

// These are shares of a link's size.

/// Mesh files hold floats, and text ones fewer digits still.
constexpr double twin_rounding = 2e-6;
/// Two meshes that were exported or decimated separately are twins if they are this close.
constexpr double twin_tolerance = 0.01;

/// A link without collision geometry counts as covered by that of its body if it is within this share of the robot's
/// size.
constexpr double covering_reach = 0.02;
constexpr std::size_t likeness_samples = 300;

ColliderPtr hull_around(const Link& link) {
    constexpr int vertices = 64;
    if (link.visual) return make_collider({enclosing_hull(compacted(link.mesh()).vertices, vertices)});
    Mesh mesh;
    for (const Shape& part : link.collision->parts()) mesh.append(surface_mesh(part));
    // The triangles of a round part lie within this share of its size.
    constexpr double tessellation = 0.003;
    return make_collider({enclosing_hull(mesh.vertices, vertices, tessellation * mesh.bounds().diagonal())});
}

/// Returns a frame on three of a mesh's vertices. It is singular if they lie on one line.
Affine frame_on(const Mesh& mesh, const Triangle& picked, double handedness) {
    const Vec3& origin = mesh.vertices[picked[0]];
    const Vec3 x = normalize_or(mesh.vertices[picked[1]] - origin, Vec3(0));
    const Vec3 z = normalize_or(cross(x, mesh.vertices[picked[2]] - origin), Vec3(0));
    return {Mat3(x, cross(z, x), z * handedness), origin};
}

/// Returns the isometry that maps each vertex of one mesh onto the same vertex of another, if there is one.
std::optional<Affine> motion_between(const Mesh& from, const Mesh& to) {
    if (from.vertices.size() != to.vertices.size() || from.triangles.size() != to.triangles.size()) return std::nullopt;
    if (from.vertices == to.vertices) return Affine{};
    const auto farthest = [&](const auto& measure) {
        const auto best =
            std::ranges::max_element(from.vertices, {}, [&](const Vec3& p) { return measure(p - from.vertices[0]); });
        return static_cast<std::uint32_t>(best - from.vertices.begin());
    };
    const std::uint32_t second = farthest(length_squared);
    const Vec3 along = from.vertices[second] - from.vertices[0];
    const Triangle picked{0, second, farthest([&](const Vec3& p) { return length_squared(cross(along, p)); })};
    for (const double handedness : {1, -1}) {
        const Affine motion = frame_on(to, picked, handedness) * frame_on(from, picked, 1).inverse();
        const auto is_moved = [&](const Vec3& a, const Vec3& b) {
            return distance(motion(a), b) <= twin_rounding * length(along);
        };
        if (std::ranges::equal(from.vertices, to.vertices, is_moved)) return motion;
    }
    return std::nullopt;
}

bool lies_on(const Link& from, const Affine& motion, const Link& to) {
    const World surface(to.visual);
    const double reach = twin_tolerance * to.visual->bounds().diagonal();
    return std::ranges::all_of(sample_surface(from.mesh(), likeness_samples), [&](const SurfaceSample& at) {
        return closest_point(surface, motion(at.point), reach).has_value();
    });
}

/// Returns the reflection in the links' axes that maps the surface of one nearly onto that of the other, if there is
/// one.
std::optional<Affine> reflection_between(const Link& from, const Link& to) {
    const Aabb &a = from.visual->bounds(), &b = to.visual->bounds();
    if (distance(a.size(), b.size()) > twin_tolerance * a.diagonal()) return std::nullopt;
    for (const int flips : {0, 2, 1, 4, 3, 5, 6, 7}) {
        const Mat3 linear = scaling({flips & 1 ? -1 : 1, flips & 2 ? -1 : 1, flips & 4 ? -1 : 1});
        const Vec3 offset = b.center() - linear * a.center();
        const Affine motion{linear, length(offset) > twin_tolerance * a.diagonal() ? offset : Vec3(0)};
        if (lies_on(from, motion, to) && lies_on(to, motion.inverse(), from)) return motion;
    }
    return std::nullopt;
}

void find_original(std::vector<Link>& links, int index) {
    Link& link = links[index];
    link.original = index;
    if (!link.visual || !link.primitives.empty()) return;
    for (const bool is_exact : {true, false}) {
        for (int earlier = 0; earlier < index; ++earlier) {
            const Link& other = links[earlier];
            if (other.original != earlier || !other.visual || !other.primitives.empty()) continue;
            const std::optional<Affine> motion =
                is_exact ? motion_between(other.mesh(), link.mesh()) : reflection_between(other, link);
            if (!motion) continue;
            std::tie(link.original, link.from_original, link.is_exact_twin) = std::tuple(earlier, *motion, is_exact);
            return;
        }
    }
}

/// Makers often give a body one shape around all of its covers and brackets, which then have none of their own.
bool is_covered_by_its_body(const Robot& robot, int link, std::span<const Affine> places) {
    std::vector<Instance> bolted;
    for (int other = 0; other < robot.link_count(); ++other) {
        if (robot.body_of(other) == robot.body_of(link))
            bolted.push_back({robot.links[other].collision, places[link].inverse() * places[other]});
    }
    const World world(bolted);
    const double reach = covering_reach * robot.size();
    const std::vector<SurfaceSample> samples = sample_surface(robot.links[link].mesh(), likeness_samples);
    const auto is_near = [&](const SurfaceSample& at) { return closest_point(world, at.point, reach).has_value(); };
    return 2 * std::ranges::count_if(samples, is_near) >= std::ssize(samples);
}

void find_ghosts(Robot& robot) {
    std::map<int, bool> body_has_collision;
    for (int link = 0; link < robot.link_count(); ++link) {
        if (robot.links[link].visual || robot.links[link].collision)
            body_has_collision[robot.body_of(link)] |= robot.links[link].collision != nullptr;
    }
    // Where most bodies have no collision geometry, that is unfinished work.
    const bool is_finished =
        2 * std::ranges::count_if(body_has_collision, [](const auto& body) { return body.second; }) >
        std::ssize(body_has_collision);
    const std::vector<Affine> places = robot.places(robot.rest_values());
    for (int index = 0; index < robot.link_count(); ++index) {
        Link& link = robot.links[index];
        const auto is_a_solid_twin = [&](const Link& other) {
            return other.original == link.original && other.collision;
        };
        if (!link.visual || std::ranges::any_of(robot.links, is_a_solid_twin)) continue;
        link.is_ghost =
            body_has_collision[robot.body_of(index)] ? !is_covered_by_its_body(robot, index, places) : is_finished;
    }
}

/// A foot is often just a sphere for collision, which is drawn as the end of the shin's mesh. With that sphere for its
/// visual, it takes that end over as any other foot does.
void show_bare_foot(Robot& robot, int index) {
    Link& link = robot.links[index];
    if (!link.collision || link.collision->parts().size() > 1 || robot.body_of(index) == index ||
        !robot.is_extremity(index))
        return;
    const auto* const ball = std::get_if<Sphere>(&link.collision->parts()[0].shape);
    if (!ball) return;
    link.primitives = {*ball};
    link.visual = make_collider({MeshShape(surface_mesh(*ball))});
}

}  // namespace

void finish_robot(Robot& robot) {
    parallel_each(robot.links.size(), [&](std::size_t index) {
        Link& link = robot.links[index];
        if (const int mesh = robot.tree.nodes[index].mesh; mesh >= 0)
            link.visual = make_collider({MeshShape(robot.tree.meshes[mesh].model.mesh)});
        if (!link.visual) show_bare_foot(robot, static_cast<int>(index));
        if (link.visual || link.collision) link.hull = hull_around(link);
    });
    for (int link = 0; link < robot.link_count(); ++link) find_original(robot.links, link);
    find_ghosts(robot);
}

}  // namespace hitlab
