#include <cassert>

#include "core/walk/check.hpp"

namespace hitlab {

std::optional<Box> plug_for(const CharacterController& controller, const LevelFinding& crack) {
    assert(crack.kind == FindingKind::crack && !crack.spots.empty());
    const double radius = controller.player().radius;
    const Vec3& through = crack.through;
    const auto across_ray = [&](const Vec3& v) { return v - through * dot(v, through); };
    const auto farthest_from = [&](const Vec3& from) {
        return std::ranges::max(crack.spots, {}, [&](const Vec3& spot) { return length(across_ray(spot - from)); });
    };
    const Vec3 end = farthest_from(crack.point);
    const Vec3 span = across_ray(farthest_from(end) - end);
    if (length(span) < radius / 2) return std::nullopt;
    const Mat3 axes(normalize(span), cross(through, normalize(span)), through);
    Aabb box;
    for (const Vec3& spot : crack.spots) box.grow((spot - crack.point) * axes);
    if (box.size().y > radius / 2 || box.size().z > 2 * radius) return std::nullopt;

    // The crack was detected only within the player's reach, so the box is extended while both sides continue.
    const QueryOptions options{controller.player().layers, true, StartInside::report};
    const auto goes_on_at = [&](double along) {
        const auto has_side = [&](double side) {
            const Vec3 start = crack.point + axes * Vec3(along, box.center().y + side, box.min.z - radius);
            return any_hit(controller.world(), {start, through, box.size().z + 2 * radius}, 0, options).has_value();
        };
        const double aside = crack.size / 2 + radius / 4;
        return has_side(-aside) && has_side(aside) && !has_side(0);
    };
    const double step = radius / 16;
    for (int i = 0; i < 1000 && goes_on_at(box.max.x + step); ++i) box.max.x += step;
    for (int i = 0; i < 1000 && goes_on_at(box.min.x - step); ++i) box.min.x -= step;
    // The box lies behind the deepest mouth, so that it protrudes nowhere.
    const Vec3 half(box.size().x / 2 + step, (box.size().y + crack.size) / 2 + radius / 8, radius / 12);
    return Box{crack.point + axes * Vec3(box.center().x, box.center().y, box.max.z + half.z), half, axes};
}

}  // namespace hitlab
