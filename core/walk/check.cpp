#include "core/walk/check.hpp"

#include <map>
#include <numeric>
#include <set>

#include "core/base/parallel.hpp"
#include "core/base/profiler.hpp"
#include "core/base/text.hpp"
#include "core/walk/detections.hpp"

namespace hitlab {
namespace {

using GridCell = std::array<std::int64_t, 3>;

GridCell grid_cell(const Vec3& point, const Vec3& cell) {
    const Vec3 index = floor(point / cell);
    return {std::llround(index.x), std::llround(index.y), std::llround(index.z)};
}

/// Calls `look(index, found)` for each index in parallel, and returns the results in index order.
template <class Found>
std::vector<Found> gather(std::size_t count, Progress* progress, const auto& look) {
    constexpr std::size_t block_size = 64;
    std::vector<std::vector<Found>> blocks((count + block_size - 1) / block_size);
    parallel_each(blocks.size(), [&](std::size_t block) {
        if (progress && progress->cancelled()) return;
        for (std::size_t i = block * block_size; i < std::min(count, (block + 1) * block_size); ++i)
            look(i, blocks[block]);
    });
    std::vector<Found> all;
    for (const auto& block : blocks) all.insert(all.end(), block.begin(), block.end());
    return all;
}

/// Removes duplicates: many moves end at the same spot against the same wall.
std::vector<Reach::Stop> distinct(std::span<const Reach::Stop> stops, double spacing) {
    std::set<std::pair<GridCell, GridCell>> known;
    std::vector<Reach::Stop> kept;
    for (const Reach::Stop& stop : stops) {
        if (stop.result.walls.empty()) continue;
        const Vec3 facing = stop.result.walls.back().normal + 0.25;
        if (known.emplace(grid_cell(stop.result.end.feet, Vec3(spacing)), grid_cell(facing, Vec3(0.5))).second)
            kept.push_back(stop);
    }
    return kept;
}

Detections detect_all(const LevelCheckContext& context, Progress* progress) {
    const auto& places = context.reach.places();
    const auto& stops = context.reach.stops();
    const double radius = context.player().radius;
    Detections all;
    const auto add = [&](double done, std::size_t count, const auto& look) {
        std::ranges::copy(gather<Detection>(count, progress, look), std::back_inserter(all));
        keep_going(progress, done);
    };

    add(0.65, places.size(), [&](std::size_t i, Detections& found) {
        const CharacterPose& place = places[i].stance;
        const auto is_open = [&](const Vec3& direction) {
            return context.reach.place_near(place.feet + direction * radius, 0, radius);
        };
        const bool is_inner = is_open({1, 0, 0}) && is_open({-1, 0, 0}) && is_open({0, 0, 1}) && is_open({0, 0, -1});
        detect_floor_cracks(context, place, !is_inner, found);
        detect_ghosts(context, place, found);
    });
    const std::vector<Reach::Stop> walls = distinct(stops, radius);
    add(0.8, walls.size(), [&](std::size_t i, Detections& found) {
        detect_wall_cracks(context, walls[i], found);
        detect_invisible_colliders(context, walls[i], found);
    });
    add(0.85, stops.size(), [&](std::size_t i, Detections& found) {
        if (stops[i].result.fell) detect_fall(context, stops[i], found);
    });
    const auto press = [&](std::size_t i, std::vector<Reach::Stop>& found) {
        if (stops[i].result.fell) return;
        if (std::optional<Reach::Stop> wedge = wedge_beyond(context, stops[i])) found.push_back(*std::move(wedge));
    };
    const std::vector<Reach::Stop> wedges = distinct(gather<Reach::Stop>(stops.size(), progress, press), radius / 2);
    add(0.95, wedges.size(),
        [&](std::size_t i, Detections& found) { detect_narrow_opening(context, wedges[i], found); });
    return all;
}

/// Groups the detections that belong to one fault, by union-find.
class DetectionGroups {
public:
    DetectionGroups(const Detections& detections, const PlayerCapsule& player)
        : detections_(detections), parents_(detections.size()) {
        std::iota(parents_.begin(), parents_.end(), 0);
        join_neighbours(player);
        join_by_cause();
    }

    [[nodiscard]] std::vector<Detections> groups() {
        std::map<std::size_t, Detections> by_root;
        for (std::size_t i = 0; i < parents_.size(); ++i) by_root[root(i)].push_back(detections_[i]);
        std::vector<Detections> groups;
        for (auto& [first, group] : by_root) groups.push_back(std::move(group));
        return groups;
    }

private:
    std::size_t root(std::size_t i) {
        while (parents_[i] != i) i = parents_[i] = parents_[parents_[i]];
        return i;
    }
    void join(std::size_t a, std::size_t b) { parents_[root(a)] = root(b); }

    /// Joins nearby detections. Places are up to two radii apart, and wall sections a third of the player's height.
    void join_neighbours(const PlayerCapsule& player) {
        const Vec3 reach(2.2 * player.radius, std::max(0.45 * player.height, 2.2 * player.radius), 2.2 * player.radius);
        std::map<std::pair<FindingKind, GridCell>, std::vector<std::pair<Vec3, std::size_t>>> grid;
        for (std::size_t i = 0; i < detections_.size(); ++i) {
            const Detection& detection = detections_[i];
            // An opening is detected at most once from each side, so one nearby is a different fault.
            const double share = detection.kind == FindingKind::narrow ? 0.6 : 1;
            const int points =
                1 + static_cast<int>(std::ceil(distance(detection.point, detection.far_end) / player.radius));
            for (int k = 0; k < points; ++k) {
                const Vec3 point =
                    mix(detection.point, detection.far_end, k / std::max(points - 1.0, 1.0)) / (reach * share);
                for (int code = 0; code < 27; ++code) {
                    const glm::ivec3 beside(code % 3 - 1, code / 3 % 3 - 1, code / 9 - 1);
                    const auto cell = grid.find({detection.kind, grid_cell(point + Vec3(beside), Vec3(1))});
                    if (cell == grid.end()) continue;
                    for (const auto& [other, index] : cell->second) {
                        if (length(horizontal_part(other - point)) <= 1 && std::abs(other.y - point.y) <= 1)
                            join(i, index);
                    }
                }
                grid[{detection.kind, grid_cell(point, Vec3(1))}].emplace_back(point, i);
            }
        }
    }

    /// An oversized part is detected at each corner, and a crack between two objects may continue under a crate.
    void join_by_cause() {
        std::map<std::tuple<FindingKind, ObjectId, std::uint32_t>, std::size_t> first;
        for (std::size_t i = 0; i < detections_.size(); ++i) {
            const Detection& detection = detections_[i];
            const auto [low, high] = std::minmax(detection.objects[0], detection.objects[1]);
            if (detection.part) join(i, first.try_emplace({detection.kind, low, *detection.part}, i).first->second);
            if (detection.kind != FindingKind::crack || low == high) continue;
            const std::size_t other = first.try_emplace({detection.kind, low, high}, i).first->second;
            if (std::abs(detection.size / detections_[other].size - 1) < 0.01) join(i, other);
        }
    }

    const Detections& detections_;
    std::vector<std::size_t> parents_;
};

/// Returns the group's points, thinned so that no two are closer than `spacing`.
std::vector<Vec3> spaced_spots(const Detections& group, double spacing) {
    assert(spacing > 0);
    std::map<GridCell, std::vector<Vec3>> grid;
    std::vector<Vec3> spots;
    for (const Detection& detection : group) {
        const auto is_near = [&](const Vec3& spot) { return distance(spot, detection.point) < spacing; };
        if (std::ranges::any_of(grid[grid_cell(detection.point, Vec3(2 * spacing))], is_near)) continue;
        spots.push_back(detection.point);
        for (int corner = 0; corner < 8; ++corner)
            grid[grid_cell(Box{detection.point, Vec3(spacing)}.corner(corner), Vec3(2 * spacing))].push_back(
                detection.point);
    }
    return spots;
}

LevelFinding finding_of(const LevelCheckContext& context, Detections& group) {
    assert(!group.empty());
    const FindingKind kind = group[0].kind;
    LevelFinding finding{kind};
    finding.spots = spaced_spots(group, 0.6 * context.player().radius);
    const Vec3 middle = Aabb::of(finding.spots).center();
    const Detection central =
        std::ranges::min(group, {}, [&](const Detection& s) { return distance(s.point, middle); });
    finding.point = central.point;
    finding.seen_from = central.seen_from;
    finding.through = central.through;
    finding.looks_passable = central.looks_passable;

    std::map<ObjectId, int> counts;
    for (const Detection& detection : group) {
        for (const ObjectId object : detection.objects) ++counts[object];
    }
    counts.erase(no_object);
    for (const auto& [object, count] : counts) finding.objects.push_back(object);
    std::ranges::stable_sort(finding.objects, std::greater(), [&](ObjectId object) { return counts[object]; });

    std::ranges::sort(group, {}, &Detection::size);
    switch (kind) {
        case FindingKind::crack: finding.size = group[group.size() / 2].size; break;
        case FindingKind::narrow: finding.size = group.front().size; break;
        case FindingKind::fall: finding.size = length_of_edge(context, finding.spots); break;
        case FindingKind::ghost:
        case FindingKind::invisible:
        case FindingKind::snag: finding.size = group.back().size; break;
    }
    return finding;
}

}  // namespace

bool LevelFinding::is_ignored_by(const IgnoredFinding& ignored, const PlayerCapsule& player) const {
    return ignored.kind == kind && std::ranges::any_of(spots, [&](const Vec3& spot) {
               return distance(spot, ignored.point) <= 2 * player.radius;
           });
}

bool LevelFinding::is_ignored(const WalkSetup& setup) const {
    return std::ranges::any_of(setup.ignored,
                               [&](const IgnoredFinding& ignored) { return is_ignored_by(ignored, setup.player); });
}

Result<std::vector<LevelFinding>> check_level(const CharacterController& controller, const World& surfaces,
                                              const Reach& reach, Progress* progress) {
    const ProfileScope scope("Check the level");
    const LevelCheckContext context{controller, surfaces, reach};
    Detections detections = detect_all(context, progress);
    if (!keep_going(progress, 0.95)) return fail("cancelled");

    // The sides of a snag are also detected as invisible walls, but they are the same fault.
    std::set<std::pair<ObjectId, std::uint32_t>> snags;
    for (const Detection& s : detections) {
        if (s.kind == FindingKind::snag && s.part) snags.emplace(s.objects[0], *s.part);
    }
    std::erase_if(detections, [&](const Detection& s) {
        return s.kind == FindingKind::invisible && s.part && snags.contains({s.objects[0], *s.part});
    });

    std::vector<LevelFinding> findings;
    for (Detections& group : DetectionGroups(detections, controller.player()).groups())
        findings.push_back(finding_of(context, group));
    const Vec3& start = reach.places()[0].stance.feet;
    std::ranges::stable_sort(findings, {},
                             [&](const LevelFinding& f) { return std::pair(f.kind, distance(f.point, start)); });
    return findings;
}

std::string describe(const LevelFinding& finding) {
    const std::string size = format_metres(finding.size);
    switch (finding.kind) {
        case FindingKind::crack: return fmt::format("Crack, {} wide", size);
        case FindingKind::narrow: return fmt::format("Narrow opening, {} wide", size);
        case FindingKind::fall: return fmt::format("Fall, {} long", size);
        case FindingKind::ghost: return fmt::format("Ghost, {} from a collider", size);
        case FindingKind::invisible: return fmt::format("Invisible wall, {} from sight", size);
        case FindingKind::snag: break;
    }
    return fmt::format("Snag, {} high", size);
}

}  // namespace hitlab
