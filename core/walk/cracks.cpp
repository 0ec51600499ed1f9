
#include "core/query/pieces.hpp"
#include "core/walk/check.hpp"
#include "core/walk/detections.hpp"

// Rays at a fixed spacing miss thin slits. Instead, a plane is laid through the floor or wall, and every collider that
// it cuts is projected onto one line. An uncovered interval is a slit, however thin, and is confirmed with a raycast.

namespace hitlab {
namespace {

/// The minimum slit width, in player radii. Thinner ones are float rounding between tiles that were placed flush.
constexpr double min_slit_width = 2e-4;

/// A rectangle of parallel rays that start up to `half_length` either side of `origin` and run `depth` along `inward`.
struct CrossSection {
    Vec3 origin, along, inward;
    double half_length = 0;
    double max_width = 0;  ///< A gap of this width or more is not a slit.
    double depth = 0;
};

/// The interval of a section's rays that one convex piece blocks.
struct BlockedInterval {
    double low = infinity, high = -infinity;
    ObjectId object = no_object;
};

struct Slit {
    Ray ray;  ///< The ray through the middle of the slit.
    double width = 0;
    std::array<ObjectId, 2> objects;
};

/// Projects a triangle. Its corners are relative to the section's centre, in the axes along, inward and plane normal.
BlockedInterval interval_blocked_by(const Corners& corners, double half_depth) {
    std::array<Vec2, 2> ends{};
    std::size_t count = 0;
    for (int i = 0; i < 3; ++i) {
        const Vec3 &a = corners[i], &b = corners[(i + 1) % 3];
        if ((a.z < 0) != (b.z < 0)) ends[count++] = mix(Vec2(a), Vec2(b), a.z / (a.z - b.z));
    }
    if (ends[0].y > ends[1].y) std::swap(ends[0], ends[1]);
    const auto [near, far] = ends;
    if (count == 0 || near.y > half_depth || far.y < -half_depth) return {};
    const auto at_depth = [&](double y) {
        return std::lerp(ends[0].x, ends[1].x, (y - ends[0].y) / (ends[1].y - ends[0].y));
    };
    const double first = near.y < -half_depth ? at_depth(-half_depth) : near.x;
    const double last = far.y > half_depth ? at_depth(half_depth) : far.x;
    return {std::min(first, last), std::max(first, last)};
}

std::vector<BlockedInterval> blocked_intervals(const LevelCheckContext& context, const CrossSection& section) {
    const Mat3 axes(section.along, section.inward, cross(section.along, section.inward));
    const double half_depth = section.depth / 2;
    const Convex one_ray(QueryShape{{0, half_depth, 0}, 0, axes}, Vec3(0));
    std::vector<BlockedInterval> intervals;
    const auto visit = [&](const ConvexPiece& piece, PieceLimits& /*limits*/) {
        BlockedInterval interval;
        if (const auto* t = std::get_if<Corners>(&piece.shape)) {
            interval = interval_blocked_by({(*t)[0] * axes, (*t)[1] * axes, (*t)[2] * axes}, half_depth);
        } else if (const auto enters = sweep(one_ray, section.along, piece.convex())) {
            const auto leaves = sweep(one_ray, -section.along, piece.convex());
            interval = {enters->distance, leaves ? -leaves->distance : enters->distance};
        }
        if (interval.low <= interval.high) intervals.push_back({interval.low, interval.high, piece.object});
    };
    find_pieces_at(context.controller.world(), section.origin + section.inward * half_depth,
                   {{section.half_length, half_depth, 0}, 0, axes}, context.player().layers, no_object, visit);
    return intervals;
}

std::vector<Slit> slits_in(const LevelCheckContext& context, const CrossSection& section) {
    assert(section.half_length > 0 && section.max_width > 0);
    const double radius = context.player().radius;
    std::vector<BlockedInterval> intervals = blocked_intervals(context, section);
    std::ranges::sort(intervals, {}, &BlockedInterval::low);
    std::vector<Slit> slits;
    BlockedInterval so_far;
    for (const BlockedInterval& interval : intervals) {
        const double width = interval.low - so_far.high;
        const bool is_seen_whole = so_far.high >= -section.half_length && interval.low <= section.half_length;
        if (is_seen_whole && width > min_slit_width * radius && width < section.max_width) {
            const Vec3 middle = section.origin + section.along * (interval.low - width / 2);
            slits.push_back({{middle, section.inward}, width, {so_far.object, interval.object}});
        }
        if (interval.high > so_far.high) so_far = interval;
    }
    return slits;
}

/// Returns the distance along a slit's ray at which both sides are first within `max_width` of each other. Returns
/// nothing if the sides only look close from this angle, because one stands behind the other.
std::optional<double> mouth_of(const LevelCheckContext& context, const Slit& slit, const CrossSection& section) {
    const auto depth_of_side = [&](double sign) {
        const Vec3 start = slit.ray.origin + section.along * (sign * slit.width * 0.51);
        return context.collider_along({start, section.inward, section.depth}).value_or(Hit{infinity}).distance;
    };
    const double left = depth_of_side(-1), right = depth_of_side(1);
    if (std::hypot(left - right, slit.width) < section.max_width) return std::max(left, right);
    // One side may be a face that runs along the ray.
    for (const double depth : {std::min(left, right), std::max(left, right)}) {
        if (depth == infinity) break;
        const auto room = [&](double sign) {
            const Ray aside{slit.ray.at(depth + slit.width / 100), section.along * sign, section.max_width};
            return context.collider_along(aside).value_or(Hit{infinity}).distance;
        };
        if (room(-1) + room(1) < section.max_width) return depth;
    }
    return std::nullopt;
}

/// Returns a slit's mouth and its exit, where a sphere of diameter `room` fits around the ray again. Returns nothing if
/// the slit is hidden from the section's origin, or if the ray is blocked before the exit, as in a groove.
std::optional<std::pair<Vec3, Vec3>> passage_of(const LevelCheckContext& context, const Slit& slit,
                                                const CrossSection& section, double room) {
    const PlayerCapsule& player = context.player();
    if (context.collider_along(Ray::between(section.origin, slit.ray.origin))) return std::nullopt;
    const std::optional<double> mouth = mouth_of(context, slit, section);
    if (!mouth) return std::nullopt;
    // Walls are assumed to be at most 8 player heights thick.
    const double end = context.collider_along(slit.ray).value_or(Hit{*mouth + 8 * player.height}).distance;
    for (double t = *mouth + room / 2; t < std::min(end, *mouth + 8 * player.height); t += room / 4) {
        if (!closest_point(context.controller.world(), slit.ray.at(t), room / 2, player.layers))
            return std::pair(slit.ray.at(*mouth), slit.ray.at(t));
    }
    return std::nullopt;
}

/// Returns a slit's perpendicular width. A section that crosses the slit at an angle overestimates it, and a second
/// section beside it gives the angle. Returns nothing if the sides diverge steeply, as in an open corner.
std::optional<double> true_width(const LevelCheckContext& context, const Slit& slit, CrossSection section) {
    const double aside = slit.width / 8;
    section.origin = slit.ray.origin + cross(section.along, section.inward) * aside;
    for (const Slit& next : slits_in(context, section)) {
        const double shift = dot(next.ray.origin - slit.ray.origin, section.along);
        if (std::abs(shift) < 4 * aside && std::abs(next.width - slit.width) < 0.5 * aside)
            return slit.width / std::hypot(1.0, shift / aside);
    }
    return std::nullopt;
}

/// Tells a slit in a wall from a gap between two props: a wall also blocks rays well to either side, from knee to head
/// height. The test is looser where the far side is unreachable, since the slit then exposes the outside of the level.
bool is_in_a_wall(const LevelCheckContext& context, const Vec3& feet, const Vec3& mouth, const Vec3& exit,
                  const Vec3& inward) {
    const PlayerCapsule& player = context.player();
    const Vec3 sideways = cross(upward, inward);
    const Vec3 before = mouth - inward * (0.9 * player.radius);
    int misses = 0;
    for (const double height : {0.3, 0.9}) {
        const Vec3 start(before.x, feet.y + height * player.height, before.z);
        for (const double aside : {-3.0, -1.5, 1.5, 3.0}) {
            const Vec3 corner = start + sideways * (aside * player.radius);
            if (context.collider_along(Ray::between(start, corner))) continue;
            misses += static_cast<int>(!context.collider_along({corner, inward, 3 * player.radius}));
        }
    }
    const bool leads_out = !context.reach.place_near({exit.x, feet.y, exit.z}, 3, player.height / 2);
    return misses <= (leads_out ? 4 : 1);
}

/// Returns the directions in which to cast through a wall. The contact normal is unreliable: it may lie on a bevel.
std::vector<Vec3> inward_directions(const LevelCheckContext& context, const Vec3& feet, const CharacterContact& wall) {
    const Vec3 toward = -normalize_or(horizontal_part(wall.normal), {1, 0, 0});
    std::vector<Vec3> directions;
    const auto add = [&](const Vec3& direction) {
        const auto is_same = [&](const Vec3& known) { return dot(known, direction) > 1 - 1e-10; };
        if (dot(direction, toward) > 0.7 && std::ranges::none_of(directions, is_same)) directions.push_back(direction);
    };
    const PlayerCapsule& player = context.player();
    for (const double height : {0.3, 0.8}) {
        const auto hit = context.collider_along({feet + upward * (height * player.height), toward, 3 * player.radius});
        if (hit) add(-normalize_or(horizontal_part(hit->normal), Vec3(0)));
    }
    return directions;
}

/// Offsets the sections from the round coordinates that models are built on, where a plane would run along edges.
constexpr double off_grid = 0.0137;

}  // namespace

void detect_floor_cracks(const LevelCheckContext& context, const CharacterPose& place, bool is_at_edge,
                         Detections& found) {
    const PlayerCapsule& player = context.player();
    const double radius = player.radius;
    const Vec3& normal = place.ground.normal;
    const double half_length = (is_at_edge ? 3 : 1.25) * radius;
    const double rise =
        context.controller.is_walkable(normal) ? half_length * length(horizontal_part(normal)) / normal.y : 0;
    const double above = std::min(player.step + rise + radius / 10, 0.9 * player.height);
    const Vec3 origin = Vec3(place.feet.x, place.level + above, place.feet.z) + Vec3(1, 0, 1) * (off_grid * radius);
    for (const Vec3& along : {Vec3(1, 0, 0), Vec3(0, 0, 1)}) {
        // One of the two axes crosses any slit within 45 degrees of a right angle.
        const CrossSection section{
            origin, along, -upward, half_length, std::numbers::sqrt2 * radius, above + rise + radius};
        for (const Slit& slit : slits_in(context, section)) {
            const auto passage = passage_of(context, slit, section, radius);
            const std::optional<double> width = passage ? true_width(context, slit, section) : std::nullopt;
            if (!width || *width >= radius) continue;
            found.push_back(
                {FindingKind::crack, passage->first, *width, slit.objects, place.feet, passage->first, -upward});
        }
    }
}

void detect_wall_cracks(const LevelCheckContext& context, const Reach::Stop& stop, Detections& found) {
    assert(!stop.result.walls.empty());
    const PlayerCapsule& player = context.player();
    const double radius = player.radius;
    const Vec3& feet = stop.result.end.feet;
    for (const Vec3& inward : inward_directions(context, feet, stop.result.walls.back())) {
        const Vec3 sideways = cross(upward, inward);
        const auto at = [&](double share) {
            return feet + upward * (share * player.height) + sideways * (off_grid * radius);
        };
        const std::array sections{CrossSection{at(0.25 + off_grid), sideways, inward, 2 * radius, radius},
                                  CrossSection{at(0.55 + off_grid), sideways, inward, 2 * radius, radius},
                                  CrossSection{at(0.85 + off_grid), sideways, inward, 2 * radius, radius},
                                  CrossSection{at(0.6), upward, inward, 0.6 * player.height + radius / 2, radius}};
        for (CrossSection section : sections) {
            // The deep section finds a thick wall's narrowest width, the shallow one a thin wall with a prop behind.
            for (const double depth : {5 * radius, 2 * radius}) {
                section.depth = depth;
                const std::size_t before = found.size();
                for (const Slit& slit : slits_in(context, section)) {
                    const auto passage = passage_of(context, slit, section, 2 * radius);
                    if (!passage) continue;
                    const auto& [mouth, exit] = *passage;
                    if (is_in_a_wall(context, feet, mouth, exit, inward))
                        found.push_back({FindingKind::crack, mouth, slit.width, slit.objects, feet, exit, inward});
                }
                if (found.size() > before) break;
            }
        }
    }
}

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
