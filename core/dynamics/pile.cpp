#include "core/dynamics/pile.hpp"

#include <cassert>

#include "core/base/random.hpp"

namespace hitlab {

std::vector<Body> pile_of(const ColliderPtr& collider, const Aabb& bounds, int copies) {
    assert(collider && !collider->parts().empty() && bounds.diagonal() > 0 && copies > 0);
    // Few to a layer, so that most come to lie on each other and not on the floor.
    constexpr int across = 3;
    // A collider may stick out of the bounds, and none should start within another.
    constexpr double spacing = 1.15, jitter = 0.05;
    constexpr double half_width = across * spacing / 2;
    const int layers = (copies + across * across - 1) / (across * across);
    const double height = (layers + 1) * spacing;

    std::vector<Body> bodies;
    const auto add = [&](const ColliderPtr& shape, const Affine& place, BodyType motion) {
        bodies.push_back({static_cast<ObjectId>(bodies.size()), {shape, place}, {motion}});
    };
    const Vec3 wall_half(half_width, height, half_width);
    for (const Vec3& way : {Vec3(0, -1, 0), Vec3(1, 0, 0), Vec3(-1, 0, 0), Vec3(0, 0, 1), Vec3(0, 0, -1)}) {
        const Vec3 center = way.y < 0 ? way * height : way * (2 * half_width);
        add(make_collider({Box{center, wall_half}}), {}, BodyType::fixed);
    }

    Random random(1);
    const Affine to_unit = Affine{Mat3(1 / bounds.diagonal())} * Affine{Mat3(1), -bounds.center()};
    for (int i = 0; i < copies; ++i) {
        const Vec3 cell(glm::ivec3(i % across, i / (across * across), i / across % across));
        const Vec3 place = (cell + 0.5) * spacing - Vec3(half_width, 0, half_width) + random.in_ball(jitter);
        add(collider, Affine{mat3_cast(random.rotation()), place} * to_unit, BodyType::moving);
    }
    return bodies;
}

}  // namespace hitlab
