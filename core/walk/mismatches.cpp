// Where what stops the player is not what it sees.

#include "core/query/pieces.hpp"
#include "core/walk/sightings.hpp"

namespace hitlab {
namespace {

/// From where a wall touches the player to the nearest thing that it could take for that wall: one that is visible, and
/// neither low enough to step over nor above its head. Infinite if there is none within `most`.
double gap_to_visible(const Survey& survey, const Stance& stance, const Vec3& contact, double most) {
    const PlayerCapsule& player = survey.player();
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
        if (apart.distance <= most && (apart.distance <= 0.1 * player.radius || (height > lowest && height < highest)))
            gap = std::min(gap, apart.distance);
        if (gap <= player.radius) limits = {-infinity, -infinity};
    };
    find_pieces_at(survey.surfaces, middle, {side.half, most}, all_layers, no_object, visit);
    return gap;
}

/// How high the top of what stopped the player is above its ground, if that is below its head.
std::optional<double> height_of_lip(const Survey& survey, const Stance& stance, const Bump& wall, const Vec3& inward) {
    const PlayerCapsule& player = survey.player();
    const Vec3 above(stance.feet.x, stance.feet.y + 0.99 * player.height, stance.feet.z);
    const Vec3 over = above + inward * (length(level_part(wall.point - above)) + player.radius / 4);
    if (survey.collider_along(Ray::between(above, over))) return std::nullopt;
    const std::optional<Hit> top = survey.collider_along({over, -upward, player.height});
    if (!top || top->point.y - stance.level <= player.step) return std::nullopt;
    return top->point.y - stance.level;
}

/// The visible floor on which the player would get a radius past a wall, if it went by what it sees.
ObjectId visible_floor_beyond(const Survey& survey, const Stance& stance, const Vec3& inward) {
    const PlayerCapsule& player = survey.player();
    const CharacterController believer = survey.believer();
    const Stance start = believer.fall(stance.feet + upward * player.step, 2 * player.step + player.radius);
    if (!start.is_grounded() || std::abs(start.level - stance.level) > player.step || !believer.fits(start.feet))
        return no_object;
    const Stance end = believer.walk(start, inward * (2 * player.radius)).end;
    const bool gets_past = dot(end.feet - start.feet, inward) > 1.9 * player.radius;
    return gets_past ? end.ground.object : no_object;
}

bool is_mesh(const PlacedCollider& placed, std::uint32_t part) {
    const auto* compound = std::get_if<PlacedCompound>(&placed);
    return compound ? std::holds_alternative<PlacedMesh>(compound->tree->parts[part])
                    : std::holds_alternative<PlacedMesh>(placed);
}

}  // namespace

void sight_ghosts(const Survey& survey, const Stance& place, Sightings& found) {
    const PlayerCapsule& player = survey.player();
    const double floor = place.level + player.step;
    const double lowest = std::min(floor + player.radius, place.feet.y + player.height - player.radius);
    const double span = place.feet.y + player.height - player.radius - lowest;
    // Most places are clear of everything, which one query shows.
    std::vector<Hit> hits;
    overlap_shape(survey.surfaces, {place.feet.x, lowest + span / 2, place.feet.z}, {{0, span / 2, 0}, player.radius},
                  hits, all_layers);
    if (hits.empty()) return;
    const int balls = 1 + static_cast<int>(std::min(std::ceil(span / player.radius), 64.0));
    for (int ball = 0; ball < balls; ++ball) {
        const Vec3 center(place.feet.x, lowest + span * ball / std::max(balls - 1, 1), place.feet.z);
        overlap_sphere(survey.surfaces, {center, player.radius}, hits, all_layers);
        for (const Hit& seen : hits) {
            const std::optional<Hit> solid = closest_point(survey.walker.world(), seen.point, infinity, player.layers);
            if (solid && solid->distance > player.radius)
                found.push_back(
                    {FindingKind::ghost, seen.point, solid->distance, {seen.object, no_object}, place.feet});
        }
    }
}

void sight_unseen(const Survey& survey, const Reach::Stop& stop, Sightings& found) {
    const PlayerCapsule& player = survey.player();
    const Stance& stance = stop.stride.end;
    const Bump& wall = stop.stride.walls.back();
    const Vec3 inward = -normalize_or(level_part(wall.normal), -stop.heading);
    if (!stance.is_grounded()) return;
    // Where the contact itself can be seen, all is as it looks.
    if (closest_point(survey.surfaces, wall.point, 0.02 * player.radius, all_layers) &&
        wall.point.y > stance.level + std::min(player.step, 0.9 * player.radius))
        return;

    Sighting sighting{FindingKind::snag, wall.point, 0, {wall.object, no_object}, stance.feet};
    if (!is_mesh(survey.walker.world().placed(wall.object), wall.part)) sighting.part = wall.part;
    if (const std::optional<double> lip = height_of_lip(survey, stance, wall, inward)) {
        // Above the waist it is a wall, unless it belongs to that very floor.
        const ObjectId floor = visible_floor_beyond(survey, stance, inward);
        sighting.size = *lip;
        if (floor == wall.object || (floor != no_object && *lip <= player.height / 2)) return found.push_back(sighting);
    }
    if (gap_to_visible(survey, stance, wall.point, player.radius) <= player.radius) return;
    sighting.kind = FindingKind::invisible;
    sighting.point.y = sighting.far_end.y = std::max(wall.point.y, player.center(stance.feet).y);
    sighting.size = gap_to_visible(survey, stance, wall.point, player.height);
    if (sighting.size == infinity)
        sighting.size =
            closest_point(survey.surfaces, sighting.point, infinity, all_layers).value_or(Hit{player.height}).distance;
    found.push_back(sighting);
}

}  // namespace hitlab
