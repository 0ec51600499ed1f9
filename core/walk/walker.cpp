#include "core/walk/walker.hpp"

#include <cassert>

#include "core/geometry/half_spaces.hpp"

namespace hitlab {
namespace {

/// The gap that the player keeps, in radii: far above rounding 1,000 km out, and far below what anyone sees.
constexpr double skin_share = 1e-5;
/// A corner takes three. The rest are for the facets of a rough wall.
constexpr int max_slides = 8;
/// An edge carries the player if there is room behind it for a tread this many radii deep.
constexpr double tread_share = 0.5;

Bump bump_of(const Hit& hit) {
    return {hit.point, hit.normal, hit.object, hit.part};
}

}  // namespace

Result<> PlayerCapsule::check() const {
    if (!(radius >= 1e-6 && radius <= 1e6)) return fail("the player's radius must be above 0, and is {}", radius);
    if (!(height >= 2 * radius && height <= 1e7))
        return fail("the player's height must be at least twice its radius of {}, and is {}", radius, height);
    if (!(step >= 0 && step <= height))
        return fail("the player's step must lie between 0 and its height of {}, and is {}", height, step);
    if (!(slope >= 0 && slope <= steepest))
        return fail("the player's slope must lie between 0 and {} degrees, and is {}", steepest, slope);
    return {};
}

CharacterController::CharacterController(const World& world, const PlayerCapsule& player)
    : world_(world),
      player_(player),
      shape_(player.shape()),
      solid_{player.layers, true, StartInside::block},
      // A ramp that was modelled at the limit comes out of a file of floats a little steeper.
      min_normal_y_(std::cos(glm::radians(player.slope + 0.001))),
      skin_(skin_share * player.radius),
      bottom_(world.bounds().min.y - player.height) {
    assert(player.radius > 0 && player.height >= 2 * player.radius);
    // A ball would take the sphere's own cast, to which a graze can be a hit.
    shape_.half.y = std::max(shape_.half.y, 1e-3 * skin_);
}

bool CharacterController::fits(const Vec3& feet) const {
    std::vector<Hit> hits;
    overlap_shape(world_, player_.center(feet), shape_, hits, player_.layers);
    return hits.empty();
}

/// Moves the feet as far as they get. The hit's distance is the gap that is left.
std::optional<Hit> CharacterController::advance(Vec3& feet, const Vec3& move) const {
    const double way = length(move);
    std::optional<Hit> hit = shape_cast(world_, {player_.center(feet), move, way + skin_}, shape_, solid_);
    if (!hit) {
        feet += move;
        return hit;
    }
    const double closing = std::max(-dot(hit->normal, move) / way, 1e-12);
    const double gone = std::max(hit->distance - skin_ / closing, 0.0);
    feet += move * (gone / way);
    hit->distance = (hit->distance - gone) * closing;
    return hit;
}

/// On a face, the normal tells. On an edge it does not, so this looks just behind it: there, a face that is too steep
/// or the wall above a thin ledge rises faster than the player climbs.
std::optional<Stance> CharacterController::stance_on(const Vec3& feet, const Hit& hit) const {
    Stance stance{feet, bump_of(hit), hit.point.y};
    if (is_walkable(hit.normal)) return stance;
    if (hit.normal.y < 0.02) return std::nullopt;
    const Vec3 onward = -normalize(level_part(hit.normal));
    const double rise = std::tan(glm::radians(player_.slope)) + 1e-4;
    const Vec3 behind = hit.point + (onward + upward * rise) * (tread_share * player_.radius);
    const Vec3 inside(feet.x, std::clamp(behind.y, feet.y + player_.radius, feet.y + player_.height), feet.z);
    if (any_hit(world_, Ray::between(inside, behind), 0, {player_.layers, true})) return std::nullopt;
    const std::optional<Hit> tread = raycast(world_, {behind, -upward, behind.y - hit.point.y}, {player_.layers, true});
    if (tread && is_walkable(tread->normal))
        stance.level += std::max(dot(tread->point - hit.point, tread->normal) / tread->normal.y, 0.0);
    return stance;
}

/// Each hit adds its plane, and what is left of the move becomes the nearest one that all planes allow.
MoveResult CharacterController::slide(const Vec3& feet, const Vec3& move, Motion motion) const {
    MoveResult stride{{feet}};
    std::vector<HalfSpace> planes;
    Vec3 wanted = move;
    Vec3 allowed = move;
    for (int turn = 0; turn < max_slides && length(allowed) > skin_ / 16; ++turn) {
        const Vec3 before = stride.end.feet;
        const std::optional<Hit> hit = advance(stride.end.feet, allowed);
        if (!hit) break;
        if (motion == Motion::down) {
            if (const std::optional<Stance> landed = stance_on(stride.end.feet, *hit)) return {*landed};
        }
        wanted *= std::max(1 - distance(before, stride.end.feet) / length(allowed), 0.0);
        // It also wins back the skin, so that rounding cannot bring it to the same plane again.
        const double lost_skin = std::max(skin_ - hit->distance, skin_ / 64);
        planes.push_back({hit->normal, lost_skin});
        if (is_walkable(hit->normal)) {
            // Up a ramp, at the same pace and heading as seen from above.
            wanted.y = std::max(wanted.y, -dot(level_part(wanted), hit->normal) / hit->normal.y);
        } else {
            stride.walls.push_back(bump_of(*hit));
            if (motion == Motion::across && hit->normal.y > 0)
                planes.push_back({normalize(level_part(hit->normal)), 0});
        }
        std::optional<Vec3> next = nearest_within(planes, wanted, 1e-6 * skin_);
        if (!next || length(*next) > length(wanted) + 4 * skin_) {
            // In a slot or a sharp wedge there is no room for that.
            for (HalfSpace& plane : planes) plane.offset = 0;
            next = nearest_within(planes, wanted, 1e-12 * skin_ + 1e-15 * length(wanted));
        }
        allowed = next.value_or(Vec3(0));
    }
    return stride;
}

MoveResult CharacterController::glide(const Vec3& feet, const Vec3& move) const {
    return slide(feet, move, Motion::across);
}

Stance CharacterController::fall(const Vec3& feet, double distance) const {
    const double lowest = std::max(feet.y - distance, std::min(bottom_, feet.y - player_.height));
    Stance now{feet};
    while (now.feet.y - lowest > 4 * skin_) {
        const std::optional<Hit> hit = advance(now.feet, {0, lowest - now.feet.y, 0});
        if (!hit) break;
        if (const std::optional<Stance> landed = stance_on(now.feet, *hit)) return *landed;
        // A short way at a time, since a plane outlives the face that it came from.
        const double drop = std::min(now.feet.y - lowest, player_.radius / 2);
        if (drop <= 4 * skin_) break;
        const Stance lower = slide(now.feet, {0, -drop, 0}, Motion::down).end;
        if (lower.is_grounded()) return lower;
        // Steep faces hold it if they meet in a pit, or in a groove that is itself not too steep.
        const Vec3 way = lower.feet - now.feet;
        if (-way.y < 1e-3 * drop ||
            length(level_part(way)) > length(way) * std::cos(glm::radians(0.98 * player_.slope)))
            return {now.feet, bump_of(*hit), hit->point.y};
        now = lower;
    }
    return now;
}

/// Up, across and down. Nothing unless it ends within a step of the old ground, and farther along than `to_beat`.
std::optional<MoveResult> CharacterController::step_up(const Stance& from, const Vec3& move, double to_beat) const {
    const double highest = from.level + player_.step + 8 * skin_;
    const double head = from.feet.y + player_.height;
    double lift = highest - from.feet.y;
    for (int attempt = 0; attempt < 3 && lift > 8 * skin_; ++attempt) {
        Vec3 raised = from.feet;
        std::ignore = advance(raised, upward * lift);
        MoveResult stride = slide(raised, move, Motion::across);
        if (dot(stride.end.feet - from.feet, move) > to_beat) {
            stride.end = fall(stride.end.feet, stride.end.feet.y - from.feet.y + player_.step + 16 * skin_);
            const bool stands = stride.end.is_grounded() && stride.end.level <= highest;
            if (stands && dot(stride.end.feet - from.feet, move) > to_beat) return stride;
        }
        // Raised by a whole step, it may meet a lintel that it need not. Then it ducks under that.
        const auto lintel = std::ranges::find_if(stride.walls, [&](const Bump& wall) { return wall.point.y > head; });
        if (lintel == stride.walls.end()) break;
        lift = std::min(lintel->point.y - head, lift) - 4 * skin_;
    }
    return std::nullopt;
}

/// One short move from the ground.
MoveResult CharacterController::pace(const Stance& from, const Vec3& move) const {
    MoveResult stride = slide(from.feet, move, Motion::across);
    const auto is_low = [&](const Bump& wall) { return wall.point.y <= from.level + player_.step + 8 * skin_; };
    // Of a flat wall, the contact is any point along the player's side.
    const auto may_be_low = [&](const Bump& wall) { return is_low(wall) || std::abs(wall.normal.y) < 1e-6; };
    if (std::ranges::any_of(stride.walls, may_be_low)) {
        const double to_beat = dot(stride.end.feet - from.feet, move) + 16 * skin_ * length(move);
        if (std::optional<MoveResult> stepped = step_up(from, move, to_beat)) return *std::move(stepped);
    }
    // It keeps to ground that is a step lower, or as much lower as the steepest ramp would be.
    const double reach = std::max(stride.end.feet.y - from.feet.y, 0.0) + player_.step + 16 * skin_ +
                         length(move) * std::min(std::tan(glm::radians(player_.slope)), 4.0);
    if (const Stance lower = fall(stride.end.feet, reach); lower.is_grounded()) stride.end = lower;
    return stride;
}

MoveResult CharacterController::walk(const Stance& from, const Vec3& move, std::vector<Vec3>* trail) const {
    assert(from.is_grounded() && move.y == 0);
    const double radius = player_.radius;
    const Vec3 heading = normalize_or(move, Vec3(0));
    MoveResult stride{from};
    for (double left = length(move); left > skin_ && stride.end.is_grounded();) {
        const Stance now = stride.end;
        // Hanging on an edge, a long pace would carry it over a hole that is wider than itself.
        const double overhang = std::max(dot(now.ground.normal, heading), 0.0);
        double way = std::min(left, radius * std::min(1.05 - overhang, 1.0));
        stride = pace(now, heading * way);
        // Two stairs may lie within a pace. Short paces also keep a trail clear of their edges.
        const bool was_hindered = !stride.walls.empty() || std::abs(stride.end.feet.y - now.feet.y) > radius / 8;
        if (was_hindered && way > radius / 3) {
            way = radius / 4;
            stride = pace(now, heading * way);
        }
        if (trail) trail->push_back(stride.end.feet);
        left -= way;
        if (dot(stride.end.feet - now.feet, heading) < 1e-3 * way) break;
    }
    return stride;
}

MoveResult CharacterController::travel(const Stance& from, const Vec3& target, Brink brink,
                                       std::vector<Vec3>* trail) const {
    MoveResult stride{from};
    for (double left = length(level_part(target - from.feet)); left > 64 * skin_;) {
        const Stance now = stride.end;
        const double way = std::min(left, player_.radius);
        const Vec3 move = level_part(target - now.feet) * (way / left);
        stride = now.is_grounded() ? walk(now, move, trail) : glide(now.feet, move);
        if (!stride.end.is_grounded()) {
            const Stance below = fall(stride.end.feet, brink == Brink::fall ? infinity : player_.step + player_.radius);
            if (below.is_grounded()) {
                stride.end = below;
                if (trail) trail->push_back(below.feet);
            } else if (brink == Brink::fall) {
                return {now, {}, true};
            }
        }
        const double before = std::exchange(left, length(level_part(target - stride.end.feet)));
        // Round a jamb it starts slowly, and gathers pace.
        if (before - left < 0.02 * way || (!stride.walls.empty() && left < 0.05 * player_.radius)) break;
    }
    return stride;
}

/// A mesh has no inside, but a point is as good as in one if it sees only the backs of its faces.
ObjectId CharacterController::mesh_around(const Vec3& point) const {
    ObjectId around = no_object;
    for (const Vec3& direction :
         {Vec3(1, 0.1, 0.2), Vec3(-1, 0.1, -0.2), Vec3(-0.2, 0.1, 1), Vec3(0.2, 0.1, -1), upward}) {
        const std::optional<Hit> any_side = raycast(world_, {point, direction}, {player_.layers, true});
        if (!any_side || raycast(world_, {point, direction, any_side->distance + skin_}, {player_.layers}))
            return no_object;
        if (around == no_object) around = any_side->object;
    }
    return around;
}

Result<Stance> CharacterController::drop_at(const Vec3& point, const ObjectNames& names) const {
    const auto refuse = [&](std::string_view cause) {
        return fail("the player cannot start at {:g}, {:g}, {:g}: {}", point.x, point.y, point.z, cause);
    };
    const auto inside = [&](ObjectId object) {
        return refuse(fmt::format("it would be inside \"{}\"", names(object)));
    };
    const double radius = player_.radius;
    const double max_lift = std::max(player_.step, radius);
    Vec3 feet = point + upward * skin_;
    std::vector<Hit> sunk;
    for (int turn = 0; turn < 2 * max_slides; ++turn) {
        penetration(world_, player_.center(feet), shape_, sunk, player_.layers);
        if (sunk.empty()) break;
        // Out of the ground it goes straight up, so that it stays where it was asked for.
        const Hit& way = sunk[0];
        feet += is_walkable(way.normal) ? upward * (way.distance / way.normal.y + skin_)
                                        : way.normal * (way.distance + skin_);
        const Vec3 moved = feet - point;
        if (length(level_part(moved)) > 0.95 * radius || std::abs(moved.y) > 1.5 * max_lift) {
            // Sunk in a thin floor, the shortest way out may have been down.
            const Vec3 raised = point + upward * max_lift;
            if (!fits(raised)) return inside(way.object);
            feet = raised;
        }
    }
    if (!sunk.empty()) return inside(sunk[0].object);
    if (const ObjectId mesh = mesh_around(player_.center(feet)); mesh != no_object) return inside(mesh);
    const Stance stance = fall(feet);
    if (!stance.is_grounded()) return refuse("there is nothing below to stand on");
    return stance;
}

}  // namespace hitlab
