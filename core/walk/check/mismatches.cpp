// Detects where the colliders differ from the visible meshes: ghosts, invisible walls and snags.

#include "core/query/pieces.hpp"
#include "core/walk/check/detections.hpp"

namespace hitlab {
namespace {

/// Returns the distance from a wall contact to the nearest visible surface between step height and head height, or
/// infinity if there is none within `max_gap`.
double gap_to_visible(const LevelCheckContext& context, const CharacterPose& stance, const Vec3& contact,
                      double max_gap) {
    const PlayerCapsule& player = context.player();
    const double lowest = std::max(std::min(stance.level + player.step, contact.y - 1e-3 * player.radius),
                                   stance.level + 0.2 * player.radius);
    const double highest = stance.feet.y + player.height;
    const Vec3 middle(contact.x, (lowest + highest) / 2, contact.z);
    const QueryShape side{{0, 0.499 * (highest - lowest), 0}, 0};
    const Convex line(side, Vec3(0));
    double gap = infinity;
    const auto visit = [&](const ConvexPiece& piece, PieceLimits& limits) {
        const Impact apart = separation(line, piece.convex());
        const double height = middle.y + apart.point.y;
        if (apart.distance <= max_gap &&
            (apart.distance <= 0.1 * player.radius || (height > lowest && height < highest)))
            gap = std::min(gap, apart.distance);
        if (gap <= player.radius) limits = {-infinity, -infinity};
    };
    find_pieces_at(context.surfaces, middle, {side.half, max_gap}, all_layers, no_object, visit);
    return gap;
}

/// Returns the height above the ground of the obstacle's top, or nothing unless that is between step and head height.
std::optional<double> height_of_lip(const LevelCheckContext& context, const CharacterPose& stance,
                                    const CharacterContact& wall, const Vec3& inward) {
    const PlayerCapsule& player = context.player();
    const Vec3 above(stance.feet.x, stance.feet.y + 0.99 * player.height, stance.feet.z);
    const Vec3 over = above + inward * (length(horizontal_part(wall.point - above)) + player.radius / 4);
    if (context.collider_along(Ray::between(above, over))) return std::nullopt;
    const std::optional<Hit> top = context.collider_along({over, -upward, player.height});
    if (!top || top->point.y - stance.level <= player.step + player.radius / 1000) return std::nullopt;
    return top->point.y - stance.level;
}

/// Returns the floor that the player would reach a radius past the wall if the visible meshes were the colliders.
ObjectId visible_floor_beyond(const LevelCheckContext& context, const CharacterPose& stance, const Vec3& inward) {
    const PlayerCapsule& player = context.player();
    const CharacterController visual_controller = context.visual_controller();
    const CharacterPose start =
        visual_controller.fall(stance.feet + upward * player.step, 2 * player.step + player.radius);
    if (!start.is_grounded() || std::abs(start.level - stance.level) > player.step ||
        !visual_controller.fits(start.feet))
        return no_object;
    const CharacterPose end = visual_controller.walk(start, inward * (2 * player.radius)).end;
    const bool gets_past = dot(end.feet - start.feet, inward) > 1.9 * player.radius;
    return gets_past ? end.ground.object : no_object;
}

const void* mesh_behind(const PlacedCollider& placed) {
    if (const auto* compound = std::get_if<PlacedCompound>(&placed)) return compound->tree;
    const auto* mesh = std::get_if<PlacedMesh>(&placed);
    return mesh ? mesh->tree : nullptr;
}

bool is_mesh(const PlacedCollider& placed, std::uint32_t part) {
    const auto* compound = std::get_if<PlacedCompound>(&placed);
    return compound ? std::holds_alternative<PlacedMesh>(compound->tree->parts[part])
                    : std::holds_alternative<PlacedMesh>(placed);
}

}  // namespace

void detect_ghosts(const LevelCheckContext& context, const CharacterPose& place, Detections& found) {
    const PlayerCapsule& player = context.player();
    const double floor = place.level + player.step;
    const double lowest = std::min(floor + player.radius, place.feet.y + player.height - player.radius);
    const double span = place.feet.y + player.height - player.radius - lowest;
    // Most places are clear of everything, which one query shows.
    std::vector<Hit> hits;
    overlap_shape(context.surfaces, {place.feet.x, lowest + span / 2, place.feet.z}, {{0, span / 2, 0}, player.radius},
                  hits, all_layers);
    if (hits.empty()) return;
    const int balls = 1 + static_cast<int>(std::min(std::ceil(span / player.radius), 64.0));
    for (int ball = 0; ball < balls; ++ball) {
        const Vec3 center(place.feet.x, lowest + span * ball / std::max(balls - 1, 1), place.feet.z);
        overlap_sphere(context.surfaces, {center, player.radius}, hits, all_layers);
        for (const Hit& seen : hits) {
            if (closest_point(context.colliders(), seen.point, player.radius, player.layers)) continue;
            const double gap =
                closest_point(context.colliders(), seen.point, infinity, player.layers).value_or(Hit{}).distance;
            const Vec3 onward = normalize_or(seen.point - center, -upward);
            const Ray ray{center, onward, seen.distance + player.radius};
            found.push_back({.kind = FindingKind::ghost,
                             .point = seen.point,
                             .size = gap,
                             .objects = {seen.object, no_object},
                             .seen_from = place.feet,
                             .ray = ray,
                             .is_seen = any_hit(context.surfaces, ray, 0, {all_layers}).has_value()});
            found.back().mesh = mesh_behind(context.surfaces.placed(seen.object));
            // An object without any collider is one fault.
            if (seen.object >= context.colliders().id_limit() ||
                std::holds_alternative<std::monostate>(context.colliders().placed(seen.object)))
                found.back().part = 0;
        }
    }
}

void detect_invisible_colliders(const LevelCheckContext& context, const Reach::Stop& stop, Detections& found) {
    assert(!stop.result.walls.empty());
    const PlayerCapsule& player = context.player();
    const CharacterPose& stance = stop.result.end;
    const CharacterContact& wall = stop.result.walls.back();
    const Vec3 inward = -normalize_or(horizontal_part(wall.normal), -stop.heading);
    if (!stance.is_grounded()) return;
    // There is no mismatch if the contact lies on a visible surface, or on a slope that follows one.
    const std::optional<Hit> seen = closest_point(context.surfaces, wall.point, player.radius / 2, all_layers);
    const bool is_a_slope = wall.normal.y > 0.1 && context.collider_along({wall.point + wall.normal * player.radius,
                                                                           -wall.normal, 2 * player.radius})
                                                           .value_or(Hit{})
                                                           .normal.y > 0.1;
    if (seen && (seen->distance < 0.02 * player.radius ||
                 (is_a_slope && seen->normal.y < 0.9 && std::abs(dot(seen->normal, wall.normal)) > 0.9)))
        return;

    Detection detection{.kind = FindingKind::snag,
                        .point = wall.point,
                        .objects = {wall.object, no_object},
                        .seen_from = context.feet_at(stop.place),
                        .stand = stance.feet,
                        .toward = stance.feet + inward * (2 * player.radius)};
    if (!is_mesh(context.colliders().placed(wall.object), wall.part)) detection.part = wall.part;
    if (const std::optional<double> lip = height_of_lip(context, stance, wall, inward)) {
        // A lip above waist height counts as a wall, unless it belongs to the floor object itself.
        const ObjectId floor = visible_floor_beyond(context, stance, inward);
        detection.size = *lip;
        if (floor == wall.object || (floor != no_object && *lip <= player.height / 2))
            return found.push_back(detection);
    }
    if (gap_to_visible(context, stance, wall.point, player.radius) <= player.radius) return;
    const CharacterController visual = context.visual_controller();
    const CharacterPose start = visual.fall(stance.feet + upward * player.step, 2 * player.step + player.radius);
    const CharacterPose end = visual.travel(start, start.feet + inward * (3 * player.radius), LedgeMode::hover).end;
    if (dot(end.feet - start.feet, inward) < player.radius / 2) return;
    // A wall that keeps the player from where the visible floor ends is there on purpose.
    if (start.is_grounded() &&
        !any_hit(context.surfaces, {end.feet + upward * player.radius, -upward}, 0, {all_layers, true}))
        detection.severity = Severity::note;
    detection.kind = FindingKind::invisible;
    detection.point.y = detection.far_end.y = std::max(wall.point.y, player.center(stance.feet).y);
    detection.size = gap_to_visible(context, stance, wall.point, player.height);
    if (detection.size == infinity)
        detection.size = closest_point(context.surfaces, detection.point, infinity, all_layers)
                             .value_or(Hit{player.height})
                             .distance;
    found.push_back(detection);
}

}  // namespace hitlab
