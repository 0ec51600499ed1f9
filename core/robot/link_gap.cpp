#include "core/robot/link_gap.hpp"

#include <cassert>

#include "core/fit/contact/bulge.hpp"

namespace hitlab {

LinkGap measure_gap(const ColliderPtr& visual, const ColliderPtr& collider) {
    assert(visual && collider);
    const double size = visual->bounds().diagonal();
    // What balls hide of each other takes long to work out finely, and they are never a close fit.
    const bool has_balls = std::ranges::count(collider->parts(), ShapeType::sphere, type_of) > 1;
    const double slack = (has_balls ? 1e-3 : 1e-4) * size;
    const auto beyond_rounding = [&](double distance) { return distance > 1e-12 * size ? distance : 0; };
    const std::vector<contact::Patch> surface = contact::patches_of(*as_mesh(visual->parts()[0]));
    return {beyond_rounding(largest_bulge(contact::Target(visual), *collider, slack, -infinity).distance),
            beyond_rounding(farthest_from(contact::Target(collider), surface, {.slack = slack}).distance)};
}

}  // namespace hitlab
