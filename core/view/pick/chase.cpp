#include "core/view/pick/chase.hpp"

namespace hitlab {
namespace {

double room_along(const World& surfaces, const Ray& ray, double clearance) {
    return sphere_cast(surfaces, ray, clearance, {all_layers, true}).value_or(Hit{ray.max_distance}).distance;
}

}  // namespace

Camera behind(const Camera& camera, const World& surfaces, const Vec3& target, double away, double clearance) {
    const Vec3 back = camera.axes()[2];
    const double room = std::max(room_along(surfaces, {target, back, away}, clearance), clearance);
    return {target + back * room, target, camera.field_of_view};
}

Camera view_of(const LevelFinding& finding, const PlayerCapsule& player, const World& surfaces, const Camera& camera) {
    const double away = std::clamp(0.9 * Aabb::of(finding.spots).diagonal(), 2.2 * player.height, 8 * player.height);
    const Vec3& feet = finding.witness.way.path.back();
    const Vec3 side = normalize_or(horizontal_part(feet - finding.point), {0, 0, 1});
    // The camera's sweep starts a little clear of the surface that the finding lies on.
    const Vec3 start = mix(finding.point, player.center(feet), 0.3);
    Vec3 best = player.center(feet) + upward * player.radius + side * (player.radius / 2);
    for (const double turn : {0.6, -0.6, 1.1, -1.1, 0.0, 2.0, -2.0}) {
        for (const double rise : {0.6, 0.15, 1.8}) {
            const Vec3 back = normalize(angleAxis(turn, upward) * side + upward * rise);
            const Vec3 place = start + back * room_along(surfaces, {start, back, away}, player.radius / 4);
            if (distance(place, start) > 1.3 * distance(best, start)) best = place;
        }
    }
    return {best, finding.point, camera.field_of_view};
}

Vec3 heading_for(const Camera& camera, const Vec2& keys) {
    const Vec3 right = camera.axes()[0];
    return normalize_or(horizontal_part(right * keys.x + cross(upward, right) * keys.y), Vec3(0));
}

}  // namespace hitlab
