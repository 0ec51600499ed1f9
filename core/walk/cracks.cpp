// No spacing of rays finds every slit. So a plane is laid through the floor or the wall, and all that it cuts is
// projected onto one line. What stays uncovered there is a slit, however thin, and only that is then tried with a ray.

#include "core/query/pieces.hpp"
#include "core/walk/sightings.hpp"

namespace hitlab {
namespace {

/// In radii. Below it lie the seams that a file's floats open between tiles that were placed flush.
constexpr double thinnest_slit = 2e-4;

/// A rectangle: the rays that start up to `half_length` either side of `origin`, and run `depth` along `inward`.
struct Section {
    Vec3 origin, along, inward;
    double half_length = 0;
    double widest = 0;  ///< A gap from this width on is no slit.
    double depth = 0;
};

/// The rays of a section that one piece stops.
struct Cover {
    double low = infinity, high = -infinity;
    ObjectId object = no_object;
};

struct Slit {
    Ray ray;  ///< Down its middle.
    double width = 0;
    std::array<ObjectId, 2> objects;
};

/// The corners are in the section's axes, about its middle: along, inward and off its plane.
Cover cover_of(const Corners& corners, double half_depth) {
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

std::vector<Cover> covers_in(const Survey& survey, const Section& section) {
    const Mat3 axes(section.along, section.inward, cross(section.along, section.inward));
    const double half_depth = section.depth / 2;
    const Convex one_ray(QueryShape{{0, half_depth, 0}, 0, axes}, Vec3(0));
    std::vector<Cover> covers;
    const auto visit = [&](const ConvexPiece& piece, PieceLimits& /*limits*/) {
        Cover cover;
        if (const auto* t = std::get_if<Corners>(&piece.shape)) {
            cover = cover_of({(*t)[0] * axes, (*t)[1] * axes, (*t)[2] * axes}, half_depth);
        } else if (const auto enters = sweep(one_ray, section.along, piece.convex())) {
            const auto leaves = sweep(one_ray, -section.along, piece.convex());
            cover = {enters->distance, leaves ? -leaves->distance : enters->distance};
        }
        if (cover.low <= cover.high) covers.push_back({cover.low, cover.high, piece.object});
    };
    find_pieces_at(survey.walker.world(), section.origin + section.inward * half_depth,
                   {{section.half_length, half_depth, 0}, 0, axes}, survey.player().layers, no_object, visit);
    return covers;
}

std::vector<Slit> slits_in(const Survey& survey, const Section& section) {
    const double radius = survey.player().radius;
    std::vector<Cover> covers = covers_in(survey, section);
    std::ranges::sort(covers, {}, &Cover::low);
    std::vector<Slit> slits;
    Cover so_far;
    for (const Cover& cover : covers) {
        const double width = cover.low - so_far.high;
        const bool is_seen_whole = so_far.high >= -section.half_length && cover.low <= section.half_length;
        if (is_seen_whole && width > thinnest_slit * radius && width < section.widest) {
            const Vec3 middle = section.origin + section.along * (cover.low - width / 2);
            slits.push_back({{middle, section.inward}, width, {so_far.object, cover.object}});
        }
        if (cover.high > so_far.high) so_far = cover;
    }
    return slits;
}

/// How far along its ray a slit first has both its sides, no more than `widest` apart. Nothing if they only seem near
/// from this angle, because one stands behind the other.
std::optional<double> mouth_of(const Survey& survey, const Slit& slit, const Section& section) {
    const auto depth_of_side = [&](double sign) {
        const Vec3 start = slit.ray.origin + section.along * (sign * slit.width * 0.51);
        return survey.collider_along({start, section.inward, section.depth}).value_or(Hit{infinity}).distance;
    };
    const double left = depth_of_side(-1), right = depth_of_side(1);
    if (std::hypot(left - right, slit.width) < section.widest) return std::max(left, right);
    // One side may be a face that runs along the ray.
    for (const double depth : {std::min(left, right), std::max(left, right)}) {
        if (depth == infinity) break;
        const auto room = [&](double sign) {
            const Ray aside{slit.ray.at(depth + slit.width / 100), section.along * sign, section.widest};
            return survey.collider_along(aside).value_or(Hit{infinity}).distance;
        };
        if (room(-1) + room(1) < section.widest) return depth;
    }
    return std::nullopt;
}

/// A slit's mouth, and where its ray is in the open again, so that a ball of diameter `room` fits. Nothing if the slit
/// is hidden from the section's origin, or if its ray ends before that, as in a groove.
std::optional<std::pair<Vec3, Vec3>> passage_of(const Survey& survey, const Slit& slit, const Section& section,
                                                double room) {
    const PlayerCapsule& player = survey.player();
    if (survey.collider_along(Ray::between(section.origin, slit.ray.origin))) return std::nullopt;
    const std::optional<double> mouth = mouth_of(survey, slit, section);
    if (!mouth) return std::nullopt;
    // No wall is thicker than this.
    const double end = survey.collider_along(slit.ray).value_or(Hit{*mouth + 8 * player.height}).distance;
    for (double t = *mouth + room / 2; t < std::min(end, *mouth + 8 * player.height); t += room / 4) {
        if (!closest_point(survey.walker.world(), slit.ray.at(t), room / 2, player.layers))
            return std::pair(slit.ray.at(*mouth), slit.ray.at(t));
    }
    return std::nullopt;
}

/// A section that crosses a slit at a slant sees it wider than it is, and a second one beside it shows the slant.
/// Nothing if the two sides part steeply, as those of an open corner do.
std::optional<double> true_width(const Survey& survey, const Slit& slit, Section section) {
    const double aside = slit.width / 8;
    section.origin = slit.ray.origin + cross(section.along, section.inward) * aside;
    for (const Slit& next : slits_in(survey, section)) {
        const double shift = dot(next.ray.origin - slit.ray.origin, section.along);
        if (std::abs(shift) < 4 * aside && std::abs(next.width - slit.width) < 0.5 * aside)
            return slit.width / std::hypot(1.0, shift / aside);
    }
    return std::nullopt;
}

/// Two things that stand near each other leave a slit too. A wall also stops rays well to either side of it, from the
/// knee to the head. Less will do where the far side is out of reach, since the slit then shows what is not meant to be
/// seen.
bool is_in_a_wall(const Survey& survey, const Vec3& feet, const Vec3& mouth, const Vec3& exit, const Vec3& inward) {
    const PlayerCapsule& player = survey.player();
    const Vec3 sideways = cross(upward, inward);
    const Vec3 before = mouth - inward * (0.9 * player.radius);
    int misses = 0;
    for (const double height : {0.3, 0.9}) {
        const Vec3 start(before.x, feet.y + height * player.height, before.z);
        for (const double aside : {-3.0, -1.5, 1.5, 3.0}) {
            const Vec3 corner = start + sideways * (aside * player.radius);
            if (survey.collider_along(Ray::between(start, corner))) continue;
            misses += static_cast<int>(!survey.collider_along({corner, inward, 3 * player.radius}));
        }
    }
    const bool leads_out = !survey.reach.place_near({exit.x, feet.y, exit.z}, 3, player.height / 2);
    return misses <= (leads_out ? 4 : 1);
}

/// The ways in which a ray may run through the wall that a stop met. The contact itself may be on a bevel or a brick.
std::vector<Vec3> inward_directions(const Survey& survey, const Vec3& feet, const Bump& wall) {
    const Vec3 toward = -normalize_or(level_part(wall.normal), {1, 0, 0});
    std::vector<Vec3> directions;
    const auto add = [&](const Vec3& direction) {
        const auto is_same = [&](const Vec3& known) { return dot(known, direction) > 1 - 1e-10; };
        if (dot(direction, toward) > 0.7 && std::ranges::none_of(directions, is_same)) directions.push_back(direction);
    };
    const PlayerCapsule& player = survey.player();
    for (const double height : {0.3, 0.8}) {
        const auto hit = survey.collider_along({feet + upward * (height * player.height), toward, 3 * player.radius});
        if (hit) add(-normalize_or(level_part(hit->normal), Vec3(0)));
    }
    return directions;
}

/// Sections stay off the round numbers that models are built on, where a plane would run along their edges.
constexpr double off_grid = 0.0137;

}  // namespace

void sight_floor_cracks(const Survey& survey, const Stance& place, bool is_at_edge, Sightings& found) {
    const PlayerCapsule& player = survey.player();
    const double radius = player.radius;
    const Vec3& normal = place.ground.normal;
    const double half_length = (is_at_edge ? 3 : 1.25) * radius;
    const double rise = survey.walker.is_walkable(normal) ? half_length * length(level_part(normal)) / normal.y : 0;
    const double above = std::min(player.step + rise + radius / 10, 0.9 * player.height);
    const Vec3 origin = Vec3(place.feet.x, place.level + above, place.feet.z) + Vec3(1, 0, 1) * (off_grid * radius);
    for (const Vec3& along : {Vec3(1, 0, 0), Vec3(0, 0, 1)}) {
        // One of the two crosses any slit within 45 degrees of square.
        const Section section{origin, along, -upward, half_length, std::numbers::sqrt2 * radius, above + rise + radius};
        for (const Slit& slit : slits_in(survey, section)) {
            const auto passage = passage_of(survey, slit, section, radius);
            const std::optional<double> width = passage ? true_width(survey, slit, section) : std::nullopt;
            if (!width || *width >= radius) continue;
            found.push_back(
                {FindingKind::crack, passage->first, *width, slit.objects, place.feet, passage->first, -upward});
        }
    }
}

void sight_wall_cracks(const Survey& survey, const Reach::Stop& stop, Sightings& found) {
    const PlayerCapsule& player = survey.player();
    const double radius = player.radius;
    const Vec3& feet = stop.stride.end.feet;
    for (const Vec3& inward : inward_directions(survey, feet, stop.stride.walls.back())) {
        const Vec3 sideways = cross(upward, inward);
        const auto at = [&](double share) {
            return feet + upward * (share * player.height) + sideways * (off_grid * radius);
        };
        const std::array sections{Section{at(0.25 + off_grid), sideways, inward, 2 * radius, radius},
                                  Section{at(0.55 + off_grid), sideways, inward, 2 * radius, radius},
                                  Section{at(0.85 + off_grid), sideways, inward, 2 * radius, radius},
                                  Section{at(0.6), upward, inward, 0.6 * player.height + radius / 2, radius}};
        for (Section section : sections) {
            // Through a thick wall, for the width at its narrowest. Then through a thin one, with something behind it.
            for (const double depth : {5 * radius, 2 * radius}) {
                section.depth = depth;
                const std::size_t before = found.size();
                for (const Slit& slit : slits_in(survey, section)) {
                    const auto passage = passage_of(survey, slit, section, 2 * radius);
                    if (!passage) continue;
                    const auto& [mouth, exit] = *passage;
                    if (is_in_a_wall(survey, feet, mouth, exit, inward))
                        found.push_back({FindingKind::crack, mouth, slit.width, slit.objects, feet, exit, inward});
                }
                if (found.size() > before) break;
            }
        }
    }
}

}  // namespace hitlab
