#include "core/dynamics/pile.hpp"

#include "core/base/random.hpp"

namespace hitlab {

std::vector<Body> pile_of(const ColliderPtr& collider, const Aabb& bounds, int copies) {
    assert(collider && !collider->parts().empty() && bounds.diagonal() > 0 && copies > 0);
    // Layers are small, so that most copies land on each other and not on the floor.
    constexpr int across = 3;
    // The spacing keeps copies from starting in overlap, even if the collider sticks out of the bounds.
    constexpr double spacing = 1.15, jitter = 0.05;
    constexpr double half_width = across * spacing / 2;
    const int layers = (copies + across * across - 1) / (across * across);
    const double height = (layers + 1) * spacing;

    std::vector<Body> bodies;
    const auto add = [&](const ColliderPtr& shape, const Affine& place, BodyType type) {
        bodies.push_back({static_cast<ObjectId>(bodies.size()), {shape, place}, {type}});
    };
    const Vec3 wall_half(half_width, height, half_width);
    for (const Vec3& direction : {Vec3(0, -1, 0), Vec3(1, 0, 0), Vec3(-1, 0, 0), Vec3(0, 0, 1), Vec3(0, 0, -1)}) {
        const Vec3 center = direction.y < 0 ? direction * height : direction * (2 * half_width);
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
