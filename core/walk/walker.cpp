#include "core/walk/walker.hpp"

#include "core/geometry/plane.hpp"

namespace hitlab {
namespace {

/// The skin width in radii: far above the rounding error 1,000 km from the origin, and far too small to see.
constexpr double skin_width_in_radii = 1e-5;
/// A corner takes three slide iterations. The rest are for the facets of a rough wall.
constexpr int max_slides = 8;
/// An edge supports the player if there is room behind it for a tread this many radii deep.
constexpr double min_tread_in_radii = 0.5;
constexpr double lip_probe_in_radii = 0.003;
/// A jump moves in steps of at most this many radii and seconds.
constexpr double jump_step_in_radii = 0.7;
constexpr double jump_step_in_seconds = 0.05;

CharacterContact contact_of(const Hit& hit) {
    return {hit.point, hit.normal, hit.object, hit.part};
}

}  // namespace

CharacterController::CharacterController(const World& world, const PlayerCapsule& player)
    : world_(world),
      player_(player),
      shape_(player.shape()),
      cast_options_{player.layers, true, StartInside::block},
      // A ramp that was modelled at the limit comes out of a file of floats a little steeper.
      min_normal_y_(std::cos(glm::radians(player.slope + 0.001))),
      skin_(skin_width_in_radii * player.radius),
      bottom_(world.bounds().min.y - player.height) {
    assert(player.radius > 0 && player.height >= 2 * player.radius);
    player_.step = player.highest_step();
    // A zero-length capsule would use the sphere cast, which can report a graze as a hit.
    shape_.half.y = std::max(shape_.half.y, 1e-3 * skin_);
}

bool CharacterController::fits(const Vec3& feet) const {
    std::vector<Hit> hits;
    overlap_shape(world_, player_.center(feet), shape_, hits, player_.layers);
    return hits.empty();
}

bool CharacterController::has_ground_under(const Vec3& feet) const {
    // A sphere, unlike a ray, does not drop through a thin crack.
    const double radius = player_.radius;
    return any_hit(world_, {feet + upward * radius, -upward, 1.5 * radius + player_.step}, radius / 8,
                   {player_.layers, true})
        .has_value();
}

/// Sweeps the capsule and moves the feet as far as they can go. The returned hit's distance is the remaining gap.
std::optional<Hit> CharacterController::sweep_capsule(Vec3& feet, const Vec3& move) const {
    const double move_length = length(move);
    std::optional<Hit> hit =
        shape_cast(world_, {player_.center(feet), move, move_length + skin_}, shape_, cast_options_);
    if (!hit) {
        feet += move;
        return hit;
    }
    const double closing = std::max(-dot(hit->normal, move) / move_length, 1e-12);
    const double travelled = std::max(hit->distance - skin_ / closing, 0.0);
    feet += move * (travelled / move_length);
    hit->distance = (hit->distance - travelled) * closing;
    return hit;
}

/// Returns a stance if the contact supports the player. On a face the normal decides. An edge must have a tread: rays
/// probe behind it, where a steep face or the wall above a thin ledge rises faster than the slope limit.
std::optional<CharacterPose> CharacterController::stance_on(const Vec3& feet, const Hit& hit) const {
    CharacterPose stance{feet, contact_of(hit), hit.point.y};
    if (is_walkable(hit.normal)) return stance;
    if (hit.normal.y < 0.02 || !player_.steps_up) return std::nullopt;
    const Vec3 onward = -normalize(horizontal_part(hit.normal));
    const Vec3 uphill = onward + upward * (std::tan(glm::radians(player_.slope)) + 1e-4);
    const Vec3 behind = hit.point + uphill * (min_tread_in_radii * player_.radius);
    const Vec3 inside(feet.x, std::clamp(behind.y, feet.y + player_.radius, feet.y + player_.height), feet.z);
    if (any_hit(world_, Ray::between(inside, behind), 0, {player_.layers, true})) return std::nullopt;
    // The second probe finds the top of a thin rail.
    for (const Vec3& above : {behind, hit.point + uphill * (lip_probe_in_radii * player_.radius)}) {
        const std::optional<Hit> tread =
            raycast(world_, {above, -upward, 2 * (above.y - hit.point.y)}, {player_.layers, true});
        if (!tread || !is_walkable(tread->normal)) continue;
        stance.level += std::max(dot(tread->point - hit.point, tread->normal) / tread->normal.y, 0.0);
        return stance;
    }
    return std::nullopt;
}

/// A low edge meets the round foot with a normal that is walkable, so a ray measures the drop in front of it.
bool CharacterController::is_above_a_step(const Hit& hit) const {
    const double aside = lip_probe_in_radii * player_.radius;
    const double slack = aside * std::tan(glm::radians(player_.slope)) + 8 * skin_;
    const Vec3 before = hit.point + normalize_or(horizontal_part(hit.normal), Vec3(0)) * aside + upward * skin_;
    return !any_hit(world_, {before, -upward, player_.step + slack}, 0, {player_.layers, true});
}

/// Collide and slide: each hit adds a plane, and the remaining move is projected onto the region that all planes allow.
MoveResult CharacterController::slide(const Vec3& feet, const Vec3& move, Motion motion, double highest) const {
    MoveResult result{{feet}};
    std::vector<Plane> planes;
    Vec3 wanted = move;
    Vec3 allowed = move;
    for (int iteration = 0; iteration < max_slides && length(allowed) > skin_ / 16; ++iteration) {
        const Vec3 before = result.end.feet;
        const std::optional<Hit> hit = sweep_capsule(result.end.feet, allowed);
        if (!hit) break;
        if (motion == Motion::down) {
            if (const std::optional<CharacterPose> landed = stance_on(result.end.feet, *hit)) return {*landed};
        }
        wanted *= std::max(1 - distance(before, result.end.feet) / length(allowed), 0.0);
        // The plane also restores the skin width, so that rounding cannot cause a second hit on it.
        const double lost_skin = std::max(skin_ - hit->distance, skin_ / 64);
        planes.push_back({hit->normal, lost_skin});
        if (is_walkable(hit->normal) && !(hit->point.y > highest && is_above_a_step(*hit))) {
            // On a ramp the horizontal speed and heading are preserved.
            wanted.y = std::max(wanted.y, -dot(horizontal_part(wanted), hit->normal) / hit->normal.y);
        } else {
            result.walls.push_back(contact_of(*hit));
            if (motion == Motion::across && hit->normal.y > 0)
                planes.push_back({normalize(horizontal_part(hit->normal)), 0});
        }
        std::optional<Vec3> next = nearest_within(planes, wanted, 1e-6 * skin_);
        if (!next || length(*next) > length(wanted) + 4 * skin_) {
            // A slot or a sharp wedge leaves no room to restore the skin width.
            for (Plane& plane : planes) plane.offset = 0;
            next = nearest_within(planes, wanted, 1e-12 * skin_ + 1e-15 * length(wanted));
        }
        allowed = next.value_or(Vec3(0));
    }
    return result;
}

MoveResult CharacterController::move_in_air(const Vec3& feet, const Vec3& move) const {
    return slide(feet, move, Motion::across);
}

CharacterPose CharacterController::fall(const Vec3& feet, double distance) const {
    const double lowest = std::max(feet.y - distance, std::min(bottom_, feet.y - player_.height));
    CharacterPose now{feet};
    while (now.feet.y - lowest > 4 * skin_) {
        const std::optional<Hit> hit = sweep_capsule(now.feet, {0, lowest - now.feet.y, 0});
        if (!hit) break;
        if (const std::optional<CharacterPose> landed = stance_on(now.feet, *hit)) return *landed;
        // It slides a short distance at a time, since a contact plane extends beyond its face.
        const double drop = std::min(now.feet.y - lowest, player_.radius / 2);
        if (drop <= 4 * skin_) break;
        const CharacterPose lower = slide(now.feet, {0, -drop, 0}, Motion::down).end;
        if (lower.is_grounded()) return lower;
        // Steep faces support the player if they meet in a pit, or in a groove that is itself not too steep.
        const Vec3 slid = lower.feet - now.feet;
        if (-slid.y < 1e-3 * drop ||
            length(horizontal_part(slid)) > length(slid) * std::cos(glm::radians(0.98 * player_.slope)))
            return {now.feet, contact_of(*hit), hit->point.y};
        now = lower;
    }
    return now;
}

/// Steps up, across and down. Returns nothing unless it ends within a step of the old ground and beyond `to_beat`.
std::optional<MoveResult> CharacterController::step_up(const CharacterPose& from, const Vec3& move,
                                                       double to_beat) const {
    const double highest = from.level + player_.step + 8 * skin_;
    const double head = from.feet.y + player_.height;
    double lift = highest - from.feet.y;
    for (int attempt = 0; attempt < 3 && lift > 8 * skin_; ++attempt) {
        Vec3 raised = from.feet;
        std::ignore = sweep_capsule(raised, upward * lift);
        MoveResult result = slide(raised, move, Motion::across);
        if (dot(result.end.feet - from.feet, move) > to_beat) {
            result.end = fall(result.end.feet, result.end.feet.y - from.feet.y + player_.step + 16 * skin_);
            const bool stands = result.end.is_grounded() && result.end.level <= highest;
            if (stands && dot(result.end.feet - from.feet, move) > to_beat) return result;
        }
        // Lifted by a full step, the player may hit a lintel that it would otherwise clear. It then retries lower.
        const auto lintel =
            std::ranges::find_if(result.walls, [&](const CharacterContact& wall) { return wall.point.y > head; });
        if (lintel == result.walls.end()) break;
        lift = std::min(lintel->point.y - head, lift) - 4 * skin_;
    }
    return std::nullopt;
}

/// A player that hangs low may come to rest against an edge that is above a step. It must not climb on from there.
CharacterPose CharacterController::without_gain(const CharacterPose& from, CharacterPose to) const {
    if (!is_walkable(to.ground.normal) && to.level > from.level + player_.step + 8 * skin_) to.level = from.level;
    return to;
}

/// Returns whether a move has touched anything that stepping up to `highest` may clear.
bool CharacterController::meets_a_step(const MoveResult& move, double highest) const {
    return std::ranges::any_of(move.walls, [&](const CharacterContact& wall) {
        // On a plumb wall the contact may be anywhere along the capsule's side.
        if (wall.point.y > highest && std::abs(wall.normal.y) >= 1e-6) return false;
        // One ray tells most walls from steps: they leave no room for a tread.
        const double tread = min_tread_in_radii * player_.radius;
        const double height = highest + tread * (std::tan(glm::radians(player_.slope)) + 0.01);
        const Vec3 inward = -normalize_or(horizontal_part(wall.normal), Vec3(0));
        const Ray over{horizontal_part(wall.point) - inward * tread + upward * height, inward, 1.9 * tread};
        return height > move.end.feet.y + player_.height || !any_hit(world_, over, 0, {player_.layers, true});
    });
}

/// Makes one short move from the ground, with step-up and ground snapping. One that is long enough to span two stairs
/// returns nothing if it meets a step or changes height. Shorter ones also keep the trail clear of their edges.
std::optional<MoveResult> CharacterController::substep(const CharacterPose& from, const Vec3& move) const {
    const bool is_long = length(move) > player_.radius / 3;
    const double highest = player_.steps_up ? from.level + player_.step + 8 * skin_ : infinity;
    MoveResult result = slide(from.feet, move, Motion::across, highest);
    if (player_.steps_up && meets_a_step(result, highest)) {
        if (is_long) return std::nullopt;
        const double to_beat = dot(result.end.feet - from.feet, move) + 16 * skin_ * length(move);
        if (std::optional<MoveResult> stepped = step_up(from, move, to_beat)) return stepped;
    }
    // Snap to ground that is lower by up to a step plus the drop of the steepest walkable ramp.
    const double reach = std::max(result.end.feet.y - from.feet.y, 0.0) + player_.step + 16 * skin_ +
                         length(move) * std::min(std::tan(glm::radians(player_.slope)), 4.0);
    if (const CharacterPose lower = fall(result.end.feet, reach); lower.is_grounded())
        result.end = without_gain(from, lower);
    if (is_long && std::abs(result.end.feet.y - from.feet.y) > player_.radius / 8) return std::nullopt;
    return result;
}

MoveResult CharacterController::walk(const CharacterPose& from, const Vec3& move, std::vector<Vec3>* trail) const {
    assert(from.is_grounded() && move.y == 0);
    const double radius = player_.radius;
    const Vec3 heading = normalize_or(move, Vec3(0));
    MoveResult result{from};
    for (double left = length(move); left > skin_ && result.end.is_grounded();) {
        const CharacterPose now = result.end;
        // When the player hangs on an edge, a long substep could carry it over a hole wider than itself.
        const double overhang = std::max(dot(now.ground.normal, heading), 0.0);
        double move_length = std::min(left, radius * std::min(1.05 - overhang, 1.0));
        std::optional<MoveResult> moved = substep(now, heading * move_length);
        if (!moved) {
            move_length = radius / 4;
            moved = substep(now, heading * move_length);
        }
        result = std::move(moved).value();
        if (trail) trail->push_back(result.end.feet);
        left -= move_length;
        if (dot(result.end.feet - now.feet, heading) < 1e-3 * move_length) break;
    }
    return result;
}

MoveResult CharacterController::travel(const CharacterPose& from, const Vec3& target, LedgeMode brink,
                                       std::vector<Vec3>* trail) const {
    MoveResult result{from};
    for (double left = length(horizontal_part(target - from.feet)); left > 64 * skin_;) {
        const CharacterPose now = result.end;
        const double move_length = std::min(left, player_.radius);
        const Vec3 move = horizontal_part(target - now.feet) * (move_length / left);
        result = now.is_grounded() ? walk(now, move, trail) : move_in_air(now.feet, move);
        if (!result.end.is_grounded()) {
            const CharacterPose below =
                fall(result.end.feet, brink == LedgeMode::fall ? infinity : player_.step + player_.radius);
            if (below.is_grounded()) {
                result.end = now.is_grounded() ? without_gain(now, below) : below;
                if (trail) trail->push_back(below.feet);
            } else if (brink == LedgeMode::fall) {
                return {now, {}, true};
            }
        }
        const double before = std::exchange(left, length(horizontal_part(target - result.end.feet)));
        // The threshold is low because sliding around a jamb starts slowly.
        if (before - left < 0.02 * move_length || (!result.walls.empty() && left < 0.05 * player_.radius)) break;
    }
    return result;
}

MoveResult CharacterController::jump(const CharacterPose& from, const Vec3& target, double speed,
                                     std::vector<Vec3>* trail) const {
    assert(from.is_grounded() && player_.jump > 0 && speed > 0);
    CharacterMotor motor{from};
    const double seconds = std::min(jump_step_in_seconds, jump_step_in_radii * player_.radius / speed);
    // The top of the jump falls on the end of a step.
    const double to_the_top = player_.seconds_in_the_air(player_.jump);
    const double step = to_the_top / std::ceil(to_the_top / seconds);
    const double longest = player_.seconds_in_the_air(std::min(target.y - from.feet.y, 0.0) - player_.height);
    for (double time = 0; time == 0 || (!motor.stance.is_grounded() && time < longest); time += step) {
        const Vec3 left = horizontal_part(target - motor.stance.feet);
        const Vec3 velocity = normalize_or(left, Vec3(0)) * std::min(speed, length(left) / step);
        motor.advance(*this, velocity / player_.speed, time == 0, step);
        if (trail) trail->push_back(motor.stance.feet);
    }
    const CharacterPose end = motor.stance.is_grounded() ? motor.stance : fall(motor.stance.feet);
    if (!end.is_grounded()) return {from, {}, true};
    if (trail) trail->push_back(end.feet);
    // To hang on an edge above the top of the jump would be to climb.
    const bool is_too_high = player_.steps_up && end.level > from.level + player_.jump + 8 * skin_;
    return {is_too_high ? from : end};
}

Result<CharacterPose> CharacterController::drop_at(const Vec3& point, const ObjectNames& names) const {
    const auto refuse = [&](std::string_view cause) {
        return fail("the player cannot start at {:g}, {:g}, {:g}: {}", point.x, point.y, point.z, cause);
    };
    const auto inside = [&](ObjectId object) {
        return refuse(fmt::format("it would be inside \"{}\"", names(object)));
    };
    const double radius = player_.radius;
    const double max_lift = std::max(player_.step, radius);
    Vec3 feet = point + upward * skin_;
    std::vector<Hit> overlaps;
    ObjectId deepest = no_object;
    for (int iteration = 0; iteration < 2 * max_slides; ++iteration) {
        penetration(world_, player_.center(feet), shape_, overlaps, player_.layers);
        if (overlaps.empty()) break;
        // Depenetration from the ground goes straight up, to keep the requested horizontal position.
        const Hit& overlap = overlaps[0];
        if (iteration == 0) deepest = overlap.object;
        feet += is_walkable(overlap.normal) ? upward * (overlap.distance / overlap.normal.y + skin_)
                                            : overlap.normal * (overlap.distance + skin_);
        const Vec3 moved = feet - point;
        if (length(horizontal_part(moved)) > 0.95 * radius || std::abs(moved.y) > 1.5 * max_lift) {
            // In a thin floor, the minimum translation may have pointed down.
            const Vec3 raised = point + upward * max_lift;
            if (!fits(raised)) return inside(deepest);
            feet = raised;
        }
    }
    if (!overlaps.empty()) return inside(deepest);
    if (const ObjectId mesh = object_around(world_, player_.center(feet), player_.layers); mesh != no_object)
        return inside(mesh);
    const CharacterPose stance = fall(feet);
    if (!stance.is_grounded()) return refuse("there is nothing below to stand on");
    return stance;
}

void CharacterMotor::advance(const CharacterController& controller, const Vec3& heading, bool jumps, double seconds) {
    assert(heading.y == 0 && seconds >= 0);
    const PlayerCapsule& player = controller.player();
    const double gravity = player.gravity;
    if (jumps && player.jump > 0 && stance.is_grounded()) {
        vertical_speed = std::sqrt(2 * gravity * player.jump);
        stance.ground = {};
    }

    const Vec3 move = heading * (player.speed * seconds);
    const MoveResult result =
        stance.is_grounded() ? controller.walk(stance, move) : controller.move_in_air(stance.feet, move);
    const bool is_blocked = dot(result.end.feet - stance.feet, move) < 0.2 * length_squared(move);
    if (move != Vec3(0)) blocking_contacts = is_blocked ? result.walls : std::vector<CharacterContact>();
    stance = result.end;

    if (!stance.is_grounded()) {
        const double climb = (vertical_speed - gravity * seconds / 2) * seconds;
        vertical_speed -= gravity * seconds;
        const double before = stance.feet.y;
        stance =
            climb > 0 ? controller.move_in_air(stance.feet, upward * climb).end : controller.fall(stance.feet, -climb);
        if (climb > 0 && stance.feet.y - before < climb / 2) vertical_speed = std::min(vertical_speed, 0.0);
    }
    if (stance.is_grounded()) vertical_speed = 0;
}

bool CharacterMotor::has_fallen_out(const CharacterController& controller) const {
    return !(stance.feet.y > controller.world().bounds().min.y - 4 * controller.player().height);
}

}  // namespace hitlab
