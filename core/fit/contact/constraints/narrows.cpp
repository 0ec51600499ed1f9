#include "core/fit/contact/constraints/narrows.hpp"

namespace hitlab::contact {
namespace {

// These are in the player's radii.
/// Walls that are farther away than this do not make a way.
constexpr double widest_way = 8;
constexpr double longest_way = 40;
constexpr double way_stride = 0.5;
/// An engine's controller needs some room around the capsule. The largest of these margins that is free is kept.
constexpr std::array<double, 5> margins{0.3, 0.15, 0.07, 0.02, 0};

constexpr int way_directions = 8;

bool is_free(const World& world, const Capsule& capsule) {
    std::vector<Hit> hits;
    overlap_shape(world, (capsule.a + capsule.b) / 2.0, {(capsule.b - capsule.a) / 2.0, capsule.radius}, hits);
    return hits.empty();
}

/// Returns the player's body above `lift`, grown by a margin at the sides and the head.
Capsule body_at(const PlayerCapsule& player, const Vec3& feet, double lift, double margin) {
    const double head = player.height - player.radius;
    return {feet + upward * std::min(lift + player.radius + margin, head), feet + upward * head,
            player.radius + margin};
}

class WayFinder {
public:
    WayFinder(const CharacterController& walker, double gap)
        : walker_(walker), player_(walker.player()), margin_(gap + margins[0] * player_.radius) {}

    /// Returns the way through a place, if it is in a narrow one.
    [[nodiscard]] std::vector<Vec3> way_through(const CharacterPose& place, const Mat3& frame) const {
        if (is_free(walker_.world(), body_at(player_, place.feet, player_.step, margin_))) return {};
        const Vec3 x = normalize_or(horizontal_part(frame[0]), {1, 0, 0});
        Vec3 across(0);
        double narrowest = infinity;
        for (int i = 0; i < way_directions; ++i) {
            const Vec3 direction = angleAxis(pi * i / way_directions, upward) * x;
            const Vec2 room = room_across(place.feet, direction);
            // Among equals, an axis of the model wins.
            const double width = (room.x + room.y + player_.radius) * (i % (way_directions / 2) == 0 ? 1 : 1.02);
            if (width < narrowest) std::tie(narrowest, across) = std::pair(width, direction);
        }
        if (narrowest == infinity) return {};
        const CharacterPose middle = centered(place, across);
        if (!is_narrow(middle.feet, across)) return {};
        std::vector<Vec3> way{middle.feet};
        if (!walks_out(middle, across, way)) return {};
        std::ranges::reverse(way);
        return walks_out(middle, -across, way) ? way : std::vector<Vec3>();
    }

private:
    /// Returns how far the player's body can move before it touches something.
    [[nodiscard]] double room_toward(const Vec3& feet, const Vec3& direction) const {
        const Capsule body = body_at(player_, feet, player_.step, 0);
        const Ray ray{(body.a + body.b) / 2.0, direction, widest_way * player_.radius};
        return shape_cast(walker_.world(), ray, {(body.b - body.a) / 2.0, body.radius},
                          {.backfaces = true, .inside = StartInside::block})
            .value_or(Hit{infinity})
            .distance;
    }

    [[nodiscard]] Vec2 room_across(const Vec3& feet, const Vec3& across) const {
        const double one_side = room_toward(feet, across);
        return {one_side, one_side < infinity ? room_toward(feet, -across) : infinity};
    }

    [[nodiscard]] bool is_narrow(const Vec3& feet, const Vec3& across) const {
        const Vec2 room = room_across(feet, across);
        return room.x + room.y < 2 * margin_ || (room.x + room.y < infinity && room_toward(feet, upward) < margin_);
    }

    [[nodiscard]] CharacterPose centered(const CharacterPose& place, const Vec3& across) const {
        const Vec2 room = room_across(place.feet, across);
        if (room.x + room.y == infinity) return place;
        const CharacterPose end = walker_.travel(place, place.feet + across * ((room.x - room.y) / 2)).end;
        return std::abs(end.feet.y - place.feet.y) < player_.step / 2 ? end : place;
    }

    /// Walks between the walls until the way is no longer narrow, and appends the positions to `way`.
    bool walks_out(CharacterPose place, const Vec3& across, std::vector<Vec3>& way) const {
        const Vec3 stride = cross(across, upward) * (way_stride * player_.radius);
        // It goes on for a radius after that, to be clear of a collider's corners.
        for (int step = 0, free_steps = 0; step * way_stride < longest_way; ++step) {
            const MoveResult move = walker_.travel(place, place.feet + stride);
            const bool is_stopped = move.fell || move.end.feet.y < place.feet.y - 2 * player_.step ||
                                    dot(move.end.feet - place.feet, stride) < length_squared(stride) / 3;
            if (is_stopped) return free_steps > 0;
            const bool is_within = is_narrow(move.end.feet, across);
            place = is_within ? centered(move.end, across) : move.end;
            way.push_back(place.feet);
            free_steps = is_within ? 0 : free_steps + 1;
            if (free_steps * way_stride > 1) return true;
        }
        return true;
    }

    const CharacterController& walker_;
    const PlayerCapsule& player_;
    double margin_;
};

}  // namespace

std::vector<std::vector<Vec3>> find_narrow_ways(const CharacterController& walker, const Reach& reach,
                                                const Mat3& frame, double gap) {
    const WayFinder finder(walker, gap);
    const double radius = walker.player().radius;
    std::vector<std::vector<Vec3>> ways;
    const auto is_on_a_way = [&](const Vec3& feet) {
        return std::ranges::any_of(ways, [&](const std::vector<Vec3>& way) {
            return std::ranges::any_of(way, [&](const Vec3& other) { return distance(feet, other) < 1.5 * radius; });
        });
    };
    for (const Reach::Place& place : reach.places()) {
        if (is_on_a_way(place.stance.feet)) continue;
        std::vector<Vec3> way = finder.way_through(place.stance, frame);
        if (!way.empty() && !is_on_a_way(way[way.size() / 2])) ways.push_back(std::move(way));
    }
    return ways;
}

std::optional<Capsule> clearance_at(const CharacterController& walker, const Vec3& feet) {
    const PlayerCapsule& player = walker.player();
    for (const double margin : margins) {
        // Half of the room that the model has to spare is left for the collider.
        if (is_free(walker.world(), body_at(player, feet, player.step / 2, 2 * margin * player.radius)))
            return body_at(player, feet, player.step / 2, margin * player.radius);
    }
    return std::nullopt;
}

}  // namespace hitlab::contact
