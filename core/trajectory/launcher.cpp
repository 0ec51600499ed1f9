#include "core/trajectory/launcher.hpp"

#include <bit>
#include <cassert>

#include "core/trajectory/aim.hpp"

namespace hitlab {
namespace {

/// Returns the ray's hit if the surface there is no steeper than 45 degrees.
std::optional<Hit> level_spot(const World& world, const Ray& ray) {
    const std::optional<Hit> hit = raycast(world, ray, {all_layers, true});
    return hit && hit->normal.y > std::sqrt(0.5) ? hit : std::nullopt;
}

/// Rounds up to two significant digits, so that the value reads well in a field.
double to_two_digits(double value) {
    const double unit = std::pow(10.0, std::floor(std::log10(value)) - 1);
    return std::ceil(value / unit) * unit;
}

}  // namespace

World with_ground(World world, ObjectId id, const Aabb& bounds, LayerMask layers) {
    const Vec3 middle = bounds.empty() ? Vec3(0) : Vec3(bounds.center().x, bounds.min.y, bounds.center().z);
    const double size = std::max(bounds.empty() ? 0 : bounds.diagonal(), 1.0);
    const Box slab{{0, -size, 0}, Vec3(1e4, 1, 1e4) * size};
    world.set(id, {make_collider({slab}), {Mat3(1), middle}, std::countr_zero(layers) % layer_count});
    return world;
}

std::optional<Hit> foot_of(const World& world, const Vec3& point) {
    return raycast(world, {point, {0, -1, 0}}, {all_layers, true});
}

ThrowSetup default_throw(const World& world, std::span<const Ray> sights, const Vec3& focus, double size) {
    assert(!sights.empty() && size > 0);
    ThrowSetup setup{.from = sights[0].at(0.7 * size)};
    setup.options.bounces = 12;
    if (size < 2) setup.options.radius = to_two_digits(size / 100);
    // Throw from a hand's height, or lower beside something small.
    const double height = std::min(1.5, size / 8);
    for (const Ray& sight : sights) {
        const std::optional<Hit> spot = level_spot(world, {sight.origin, sight.direction, 2 * size});
        if (!spot) continue;
        setup.from = spot->point + Vec3(0, height, 0);
        break;
    }
    // Choose a speed that only just reaches the focus, which gives a visible arc.
    setup.speed = to_two_digits(std::sqrt(6 * size));
    const double min_speed = aim({}, setup.from, focus, 0, setup.options).value_or(Aim{}).min_speed;
    if (min_speed > 0 && min_speed < infinity) setup.speed = to_two_digits(1.02 * min_speed);
    const Aim aimed = aim({}, setup.from, focus, setup.speed, setup.options).value_or(Aim{});
    if (!aimed.solutions.empty()) setup.direction = normalize(aimed.solutions[0].velocity);
    return setup;
}

std::optional<Vec3> slid_launcher(const World& world, const Vec3& from, const Ray& sight) {
    const std::optional<Hit> foot = foot_of(world, from);
    if (!foot) return std::nullopt;
    const Vec3 height(0, foot->distance, 0);
    const std::optional<Hit> spot = level_spot(world, {sight.origin - height, sight.direction});
    return spot ? std::optional(spot->point + height) : std::nullopt;
}

}  // namespace hitlab
