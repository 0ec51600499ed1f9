#include "core/robot/jaws.hpp"

#include "core/query/query.hpp"

namespace hitlab {
namespace {

/// A jaw's tip comes within this share of its reach of another link, at one end of its joint's range.
constexpr double closing_share = 0.12;
/// The ball's radius and its distance from the face, as shares of the first jaw's reach.
constexpr double probe_radius = 0.03, probe_clearance = 0.004;
/// The faces within this share of a jaw's reach of its tip grip.
constexpr double gripping_share = 0.45;
/// All probes of one jaw weigh as much as false contacts in this share of the poses.
constexpr double jaw_weight = 0.02;
constexpr std::size_t jaw_samples = 4000, max_probes = 120;

struct Jaws {
    std::array<int, 2> links;
    /// In the closed pose: from the first link into the second.
    Affine relative;
    /// The first link's point that is farthest from its joint, and that distance.
    Vec3 tip;
    double reach;
};

std::vector<Jaws> find_jaws(const LinkShapes& shapes) {
    const Robot& robot = shapes.robot();
    std::vector<Jaws> found;
    const auto has_mesh = [&](int link) { return shapes.collider(link) && robot.links[link].visual; };
    for (int link = 1; link < robot.link_count(); ++link) {
        const int body = robot.body_of(link), driver = robot.links[body].mimic.value_or(Mimic{body}).leader;
        if (!has_mesh(link) || !robot.is_extremity(link) || !robot.is_driven(driver) ||
            robot.links[driver].joint == JointType::continuous)
            continue;
        const std::vector<Affine> at_rest = robot.places(robot.rest_values());
        const Vec3 pivot = (at_rest[link].inverse() * at_rest[body])(robot.tree.joints[body].anchor);
        const Vec3 tip = std::ranges::max(robot.links[link].mesh().vertices, {},
                                          [&](const Vec3& point) { return length_squared(point - pivot); });
        std::optional<Jaws> best;
        double nearest = closing_share * distance(tip, pivot);
        for (const double end : {robot.range_of(driver).x, robot.range_of(driver).y}) {
            JointValues values = robot.rest_values();
            values[driver] = end;
            const std::vector<Affine> places = robot.places(values);
            for (int other = 0; other < robot.link_count(); ++other) {
                const int theirs = robot.body_of(other);
                const bool moves_along = robot.links[theirs].mimic.value_or(Mimic{theirs}).leader == driver;
                if (!has_mesh(other) || theirs == body ||
                    (theirs != robot.body_of(robot.parent_of(body)) && !moves_along))
                    continue;
                const Affine relative = places[other].inverse() * places[link];
                const std::optional<Hit> hit = closest_point(shapes.real(other)->world(), relative(tip), nearest);
                if (!hit) continue;
                nearest = hit->distance;
                best = Jaws{{link, other}, relative, tip, distance(tip, pivot)};
            }
        }
        if (best) found.push_back(*best);
    }
    return found;
}

void add_probes(const LinkShapes& shapes, const Jaws& jaws, int side, GraspProbes& probes) {
    const int link = jaws.links[side];
    const World &own = shapes.real(link)->world(), &other = shapes.real(jaws.links[1 - side])->world();
    const Affine into_other = side == 0 ? jaws.relative : jaws.relative.inverse();
    const Vec3 tip = side == 0 ? jaws.tip : jaws.relative(jaws.tip);
    const double away = probes.radius * (1 + probe_clearance / probe_radius);
    std::vector<Vec3> centers;
    for (const SurfaceSample& at : sample_surface(shapes.robot().links[link].mesh(), jaw_samples)) {
        const Vec3 center = at.point + at.normal * away;
        if (distance(at.point, tip) > gripping_share * jaws.reach || closest_point(own, center, 0.99 * away)) continue;
        // The jaws may close past each other, so the ray starts behind the face.
        const Ray ray{into_other(at.point - at.normal * away), into_other.linear * at.normal, jaws.reach / 2};
        if (any_hit(other, ray, 0, {.backfaces = true})) centers.push_back(center);
    }
    const std::size_t count = std::min(centers.size(), max_probes);
    for (std::size_t i = 0; i < count; ++i)
        probes.contacts.push_back({{link, held_object},
                                   {Mat3(1), centers[i * centers.size() / count]},
                                   jaw_weight / std::max<double>(static_cast<double>(count), 10)});
}

}  // namespace

GraspProbes grasp_probes(const LinkShapes& shapes) {
    GraspProbes probes;
    for (const Jaws& jaws : find_jaws(shapes)) {
        if (probes.radius == 0) probes.radius = probe_radius * jaws.reach;
        add_probes(shapes, jaws, 0, probes);
        // A jaw that moves too is found by itself.
        if (!shapes.robot().is_extremity(jaws.links[1])) add_probes(shapes, jaws, 1, probes);
    }
    return probes;
}

}  // namespace hitlab
