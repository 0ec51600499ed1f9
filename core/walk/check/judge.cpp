#include <set>

#include "core/walk/check/detections.hpp"

namespace hitlab {
namespace {

/// A thinner crack is a note.
constexpr double min_grave_crack = 0.005;
/// The round foot bridges a flipped patch that is smaller than this many squared radii.
constexpr double min_flipped_area = pi / 2;
constexpr std::size_t max_tried_witnesses = 24;

/// Returns the group's points, thinned so that no two are closer than `spacing`.
std::vector<Vec3> spaced_spots(const Detections& group, double spacing) {
    assert(spacing > 0);
    std::map<std::array<double, 3>, std::vector<Vec3>> grid;
    const auto cell_at = [&](const Vec3& point) -> auto& {
        const Vec3 cell = floor(point / (2 * spacing));
        return grid[{cell.x, cell.y, cell.z}];
    };
    std::vector<Vec3> spots;
    for (const Detection& detection : group) {
        const auto is_near = [&](const Vec3& spot) { return distance(spot, detection.point) < spacing; };
        if (std::ranges::any_of(cell_at(detection.point), is_near)) continue;
        spots.push_back(detection.point);
        for (int corner = 0; corner < 8; ++corner)
            cell_at(Box{detection.point, Vec3(spacing)}.corner(corner)).push_back(detection.point);
    }
    return spots;
}

std::vector<ObjectId> objects_of(const Detections& group) {
    std::map<ObjectId, int> counts;
    for (const Detection& detection : group) {
        for (const ObjectId object : detection.objects) ++counts[object];
    }
    counts.erase(no_object);
    std::vector<ObjectId> objects;
    for (const auto& [object, count] : counts) objects.push_back(object);
    std::ranges::stable_sort(objects, std::greater(), [&](ObjectId object) { return counts[object]; });
    return objects;
}

/// A window, a vent or the gap under a bridge is plain to see, and so was modelled on purpose. A tile that is out of
/// place leaves a seam of even width. The group must be sorted by size.
bool is_modelled(const Detections& crack, double radius) {
    const double width = crack[crack.size() / 2].size;
    const auto most = [&](bool Detection::*property) {
        return 2 * std::ranges::count(crack, true, property) > std::ssize(crack);
    };
    const bool is_even = crack[crack.size() * 3 / 4].size - crack[crack.size() / 4].size < width / 20;
    return width > radius / 3 && most(&Detection::is_seen) && !(is_even && most(&Detection::is_a_seam));
}

/// Sets the finding's size, and returns whether the fault is large enough to matter.
bool measure(const LevelCheckContext& context, Detections& group, LevelFinding& finding) {
    std::ranges::stable_sort(group, {}, &Detection::size);
    finding.size = group.back().size;
    if (finding.kind == FindingKind::crack) finding.size = group[group.size() / 2].size;
    if (finding.kind == FindingKind::fall) finding.size = length_of_edge(context, finding.spots);
    if (finding.kind != FindingKind::flipped) return true;
    finding.faces = flipped_faces(context, group);
    for (const Corners& face : finding.faces) finding.size += length(area_normal(face)) / 2;
    return finding.size >= min_flipped_area * square(context.player().radius);
}

bool prove_fall(const LevelCheckContext& context, const Detection& fall, const CharacterPose& from,
                FaultWitness& witness) {
    const PlayerCapsule& player = context.player();
    // A witness that goes well beyond the edge does not depend on how far a controller hangs over it.
    const Vec3 onward = normalize_or(horizontal_part(fall.toward - from.feet), Vec3(0));
    for (const Vec3& toward : {fall.toward + onward * player.radius, fall.toward}) {
        std::vector<Vec3> trail{from.feet};
        const bool jumps = fall.jump_speed > 0;
        const MoveResult result = jumps ? context.jumper.jump(from, toward, fall.jump_speed, &trail)
                                        : context.walker.travel(from, toward, LedgeMode::fall, &trail);
        if (!result.fell) continue;
        trail.push_back(trail.back() - upward * (2 * player.height));
        witness.toward = toward;
        witness.move.add_trail(trail, player.radius / 100);
        if (jumps) witness.move.jumps.push_back({0, witness.move.path.size() - 1, toward, fall.jump_speed});
        return true;
    }
    return false;
}

/// Replays a detection from its place, and gives the finding that witness. Returns false if it shows nothing.
bool prove(const LevelCheckContext& context, const Detection& detection, const CharacterPose& place,
           LevelFinding& finding) {
    const double radius = context.player().radius;
    FaultWitness& witness = finding.witness = {};
    finding.point = detection.point;
    finding.severity = detection.severity;
    finding.across = detection.across;
    if (detection.kind == FindingKind::trap) return true;
    if (detection.ray.max_distance > 0) {
        witness.ray = detection.ray;
        return !any_hit(context.colliders(), detection.ray, 0,
                        {context.player().layers, detection.kind != FindingKind::flipped});
    }
    if (detection.kind == FindingKind::narrow && !is_worth_passing(context, detection)) return false;
    std::vector<Vec3> trail{place.feet};
    const MoveResult approach = context.walker.travel(place, detection.stand, LedgeMode::fall, &trail);
    if (approach.fell || distance(approach.end.feet, detection.stand) > radius / 4) return false;
    witness.way.add_trail(trail, radius / 100);
    if (detection.kind == FindingKind::fall) return prove_fall(context, detection, approach.end, witness);

    trail = {approach.end.feet};
    const MoveResult push = context.walker.travel(approach.end, detection.toward, LedgeMode::fall, &trail);
    witness.toward = detection.toward;
    witness.move.add_trail(trail, radius / 100);
    const bool is_stopped =
        !push.fell && !push.walls.empty() && length(horizontal_part(push.end.feet - approach.end.feet)) < radius;
    return is_stopped &&
           (detection.kind != FindingKind::narrow || measure_opening(context, detection, approach.end, finding));
}

}  // namespace

std::optional<Judgement> judge(const LevelCheckContext& context, Detections group) {
    assert(!group.empty());
    const double radius = context.player().radius;
    LevelFinding finding{
        .kind = group[0].kind, .objects = objects_of(group), .spots = spaced_spots(group, 0.6 * radius)};
    if (!measure(context, group, finding)) return std::nullopt;
    const bool is_a_crack = finding.kind == FindingKind::crack;
    const bool is_thin = is_a_crack && finding.size < min_grave_crack * (1 - 1e-4),
               is_meant = is_a_crack && is_modelled(group, radius);
    std::set<ObjectPart> parts;
    for (const Detection& each : group) {
        if (each.part) parts.insert({each.objects[0], *each.part});
    }
    finding.parts.assign(parts.begin(), parts.end());

    // The best witness shows the fault at its gravest, near its middle and near the player, and takes no jump.
    const Vec3 middle = Aabb::of(finding.spots).center();
    std::ranges::stable_sort(group, {}, [&](const Detection& each) {
        return std::tuple(each.severity, each.jump_speed > 0, each.kind == FindingKind::ghost && !each.is_seen,
                          distance(each.point, middle) + 2 * distance(each.point, each.seen_from));
    });
    for (const Detection& detection : std::span(group).first(std::min(group.size(), max_tried_witnesses))) {
        std::optional<std::uint32_t> place = context.reach.place_near(detection.seen_from, 0, radius / 8);
        if (!place || !prove(context, detection, context.reach.places()[*place].stance, finding)) continue;
        // The player need not hang in a crack to show it.
        const std::vector<Reach::Place>& places = context.reach.places();
        while (finding.witness.ray && *place != 0 && !places[*place].is_firm) place = places[*place].from;
        if (is_thin || (is_meant && (finding.severity == Severity::warning || context.player().jump > 0)))
            finding.severity = Severity::note;
        return Judgement{std::move(finding), *place};
    }
    return std::nullopt;
}

}  // namespace hitlab
