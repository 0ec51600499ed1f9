#include "app/document/drop_test.hpp"

#include "core/base/text.hpp"
#include "core/dynamics/simulation.hpp"

namespace hitlab {
namespace {

/// Every model is scaled to this diagonal, in metres, so that the fall time and the solver's margins do not depend on
/// its size.
constexpr double dropped_diagonal = 3;
/// The drop height as a fraction of the diagonal: enough to see, but too low for a bounce to topple anything.
constexpr double drop_height_share = 0.12;
/// The initial tilt in degrees. A collider that passes the "stands" check recovers from it; one that only balances
/// falls.
constexpr double drop_tilt = 1;
constexpr double max_drop_seconds = 8;
/// The body is at rest once it has moved less than this fraction of the diagonal in this time. A toppling body moves
/// more.
constexpr double resting_share = 2e-4;
constexpr double resting_seconds = 0.5;

double min_height(const Collider& collider, const Affine& transform) {
    double lowest = infinity;
    for (const Shape& part : collider.parts()) {
        const Mesh* mesh = as_mesh(part);
        const Vec3 down = transpose(transform.linear) * Vec3(0, -1, 0);
        // support() avoids copying a mesh. Round parts are transformed instead, because they do not scale
        // non-uniformly.
        lowest = std::min(lowest, mesh ? transform(support(part, down)).y : bounds(transformed(part, transform)).min.y);
    }
    return lowest;
}

double max_displacement(const Aabb& box, const Affine& from, const Affine& to) {
    double largest = 0;
    for (int i = 0; i < 8; ++i) {
        const Vec3 corner = Box{box.center(), box.size() / 2.0}.corner(i);
        largest = std::max(largest, distance(from(corner), to(corner)));
    }
    return largest;
}

}  // namespace

DropTest DropTest::run(const Collider& model, const Instance& placed) {
    assert(placed.collider && !placed.collider->parts().empty());
    DropTest test;
    Aabb box = model.bounds();
    box.grow(placed.collider->bounds());
    const Aabb in_world = box.transformed(placed.transform);
    test.ground = min_height(model, placed.transform);
    test.poses = {placed.transform};
    if (!(in_world.diagonal() > 0)) return test;

    // The simulation's ground is at its origin.
    const double scale = dropped_diagonal / in_world.diagonal();
    const Affine to_simulation{Mat3(scale), -scale * Vec3(in_world.center().x, test.ground, in_world.center().z)};
    const Affine to_world = to_simulation.inverse();
    const Mat3 initial_tilt = mat3_cast(angleAxis(glm::radians(drop_tilt), normalize(Vec3(1, 0, 0.6))));
    Affine start = Affine{initial_tilt} * to_simulation * placed.transform;
    start.offset.y += drop_height_share * dropped_diagonal - min_height(*placed.collider, start);
    const Body body{0, {placed.collider, start}, {.type = BodyType::moving, .material = {.restitution = 0}}};
    Simulation simulation({&body, 1}, {.step = step, .floor = 0.0, .sleeps = false});

    test.poses = {to_world * start};
    const auto resting_steps = static_cast<std::size_t>(resting_seconds / step);
    std::size_t last_moved = 0;
    while (!test.is_at_rest && simulation.time() < max_drop_seconds) {
        simulation.step();
        for (const auto& [id, pose] : simulation.poses()) test.poses.push_back(to_world * pose);
        if (max_displacement(box, test.poses[last_moved], test.poses.back()) > resting_share * in_world.diagonal())
            last_moved = test.poses.size() - 1;
        test.is_at_rest = test.poses.size() > last_moved + resting_steps;
    }
    const Vec3 up = (test.poses.back() * placed.transform.inverse()).linear[1];
    test.tilt = glm::degrees(std::atan2(std::hypot(up.x, up.z), up.y));
    // Measure from the collider, because the solver keeps a margin between it and the ground. The threshold below is
    // that of the "stands" check.
    test.hover = min_height(model, test.poses.back()) - min_height(*placed.collider, test.poses.back());
    if (std::abs(test.hover) < 0.002 * in_world.diagonal()) test.hover = 0;
    return test;
}

bool DropTest::stands() const {
    return is_at_rest && tilt < drop_tilt;
}

const Affine& DropTest::pose_at(double time) const {
    return poses[static_cast<std::size_t>(std::clamp(time / step, 0.0, static_cast<double>(poses.size() - 1)))];
}

std::string DropTest::verdict() const {
    constexpr double fallen = 30;
    if (tilt > fallen) return "It falls over.";
    if (!is_at_rest) return "It keeps rocking or rolling.";
    if (!stands()) return fmt::format("It leans by {:.1f}°.", tilt);
    if (hover > 0) return fmt::format("It stands, but floats {} above the ground.", format_metres(hover));
    if (hover < 0) return fmt::format("It stands, but sinks {} into the ground.", format_metres(-hover));
    return "It stands level on the ground.";
}

}  // namespace hitlab
