#include <cassert>

#include "core/walk/check.hpp"

namespace hitlab {

std::optional<Box> plug_for(const CharacterController& walker, const LevelFinding& crack) {
    assert(crack.kind == FindingKind::crack);
    const double radius = walker.player().radius;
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

    // It was seen only within the player's reach, so this follows it on for as long as it has both its sides.
    const QueryOptions options{walker.player().layers, true, StartInside::report};
    const auto goes_on_at = [&](double along) {
        const auto has_side = [&](double side) {
            const Vec3 start = crack.point + axes * Vec3(along, box.center().y + side, box.min.z - radius);
            return any_hit(walker.world(), {start, through, box.size().z + 2 * radius}, 0, options).has_value();
        };
        const double aside = crack.size / 2 + radius / 4;
        return has_side(-aside) && has_side(aside) && !has_side(0);
    };
    const double pace = radius / 16;
    for (int i = 0; i < 1000 && goes_on_at(box.max.x + pace); ++i) box.max.x += pace;
    for (int i = 0; i < 1000 && goes_on_at(box.min.x - pace); ++i) box.min.x -= pace;
    // Behind the deepest mouth, so that it stands out nowhere.
    const Vec3 half(box.size().x / 2 + pace, (box.size().y + crack.size) / 2 + radius / 8, radius / 12);
    return Box{crack.point + axes * Vec3(box.center().x, box.center().y, box.max.z + half.z), half, axes};
}

}  // namespace hitlab
