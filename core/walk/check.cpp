#include "core/walk/check.hpp"

#include <map>
#include <numeric>
#include <set>

#include "core/base/parallel.hpp"
#include "core/base/profiler.hpp"
#include "core/base/text.hpp"
#include "core/walk/sightings.hpp"

namespace hitlab {
namespace {

using GridCell = std::array<std::int64_t, 3>;

GridCell grid_cell(const Vec3& point, const Vec3& cell) {
    const Vec3 index = floor(point / cell);
    return {std::llround(index.x), std::llround(index.y), std::llround(index.z)};
}

/// Calls `look(index, found)` for each index on all cores. What is found keeps the order of the indices.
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

/// Many moves end at one spot, against one wall. This keeps one of them.
std::vector<Reach::Stop> distinct(std::span<const Reach::Stop> stops, double spacing) {
    std::set<std::pair<GridCell, GridCell>> known;
    std::vector<Reach::Stop> kept;
    for (const Reach::Stop& stop : stops) {
        if (stop.stride.walls.empty()) continue;
        const Vec3 facing = stop.stride.walls.back().normal + 0.25;
        if (known.emplace(grid_cell(stop.stride.end.feet, Vec3(spacing)), grid_cell(facing, Vec3(0.5))).second)
            kept.push_back(stop);
    }
    return kept;
}

Sightings all_sightings(const Survey& survey, Progress* progress) {
    const auto& places = survey.reach.places();
    const auto& stops = survey.reach.stops();
    const double radius = survey.player().radius;
    Sightings all;
    const auto add = [&](double done, std::size_t count, const auto& look) {
        std::ranges::copy(gather<Sighting>(count, progress, look), std::back_inserter(all));
        keep_going(progress, done);
    };

    add(0.65, places.size(), [&](std::size_t i, Sightings& found) {
        const Stance& place = places[i].stance;
        const auto is_open = [&](const Vec3& way) {
            return survey.reach.place_near(place.feet + way * radius, 0, radius);
        };
        const bool is_inner = is_open({1, 0, 0}) && is_open({-1, 0, 0}) && is_open({0, 0, 1}) && is_open({0, 0, -1});
        sight_floor_cracks(survey, place, !is_inner, found);
        sight_ghosts(survey, place, found);
    });
    const std::vector<Reach::Stop> walls = distinct(stops, radius);
    add(0.8, walls.size(), [&](std::size_t i, Sightings& found) {
        sight_wall_cracks(survey, walls[i], found);
        sight_unseen(survey, walls[i], found);
    });
    add(0.85, stops.size(), [&](std::size_t i, Sightings& found) {
        if (stops[i].stride.fell) sight_fall(survey, stops[i], found);
    });
    const auto press = [&](std::size_t i, std::vector<Reach::Stop>& found) {
        if (stops[i].stride.fell) return;
        if (std::optional<Reach::Stop> wedge = wedge_beyond(survey, stops[i])) found.push_back(*std::move(wedge));
    };
    const std::vector<Reach::Stop> wedges = distinct(gather<Reach::Stop>(stops.size(), progress, press), radius / 2);
    add(0.95, wedges.size(), [&](std::size_t i, Sightings& found) { sight_narrow(survey, wedges[i], found); });
    return all;
}

/// Sightings that belong to one fault.
class Faults {
public:
    Faults(const Sightings& sightings, const PlayerCapsule& player)
        : sightings_(sightings), leaders_(sightings.size()) {
        std::iota(leaders_.begin(), leaders_.end(), 0);
        join_neighbours(player);
        join_by_cause();
    }

    [[nodiscard]] std::vector<Sightings> groups() {
        std::map<std::size_t, Sightings> by_leader;
        for (std::size_t i = 0; i < leaders_.size(); ++i) by_leader[leader(i)].push_back(sightings_[i]);
        std::vector<Sightings> groups;
        for (auto& [first, group] : by_leader) groups.push_back(std::move(group));
        return groups;
    }

private:
    std::size_t leader(std::size_t i) {
        while (leaders_[i] != i) i = leaders_[i] = leaders_[leaders_[i]];
        return i;
    }
    void join(std::size_t a, std::size_t b) { leaders_[leader(a)] = leader(b); }

    /// Places are up to two radii apart, and the sections through a wall a third of the player's height.
    void join_neighbours(const PlayerCapsule& player) {
        const Vec3 reach(2.2 * player.radius, std::max(0.45 * player.height, 2.2 * player.radius), 2.2 * player.radius);
        std::map<std::pair<FindingKind, GridCell>, std::vector<std::pair<Vec3, std::size_t>>> grid;
        for (std::size_t i = 0; i < sightings_.size(); ++i) {
            const Sighting& sighting = sightings_[i];
            // An opening is sighted at most once from each side, and its neighbour is another fault.
            const double share = sighting.kind == FindingKind::narrow ? 0.6 : 1;
            const int points =
                1 + static_cast<int>(std::ceil(distance(sighting.point, sighting.far_end) / player.radius));
            for (int k = 0; k < points; ++k) {
                const Vec3 point =
                    mix(sighting.point, sighting.far_end, k / std::max(points - 1.0, 1.0)) / (reach * share);
                for (int code = 0; code < 27; ++code) {
                    const glm::ivec3 beside(code % 3 - 1, code / 3 % 3 - 1, code / 9 - 1);
                    const auto cell = grid.find({sighting.kind, grid_cell(point + Vec3(beside), Vec3(1))});
                    if (cell == grid.end()) continue;
                    for (const auto& [other, index] : cell->second) {
                        if (length(level_part(other - point)) <= 1 && std::abs(other.y - point.y) <= 1) join(i, index);
                    }
                }
                grid[{sighting.kind, grid_cell(point, Vec3(1))}].emplace_back(point, i);
            }
        }
    }

    /// One part that is too large shows at each of its corners, and a crack between two objects goes on under a crate.
    void join_by_cause() {
        std::map<std::tuple<FindingKind, ObjectId, std::uint32_t>, std::size_t> first;
        for (std::size_t i = 0; i < sightings_.size(); ++i) {
            const Sighting& sighting = sightings_[i];
            const auto [low, high] = std::minmax(sighting.objects[0], sighting.objects[1]);
            if (sighting.part) join(i, first.try_emplace({sighting.kind, low, *sighting.part}, i).first->second);
            if (sighting.kind != FindingKind::crack || low == high) continue;
            const std::size_t other = first.try_emplace({sighting.kind, low, high}, i).first->second;
            if (std::abs(sighting.size / sightings_[other].size - 1) < 0.01) join(i, other);
        }
    }

    const Sightings& sightings_;
    std::vector<std::size_t> leaders_;
};

/// No two nearer than `spacing`.
std::vector<Vec3> spaced_spots(const Sightings& group, double spacing) {
    std::map<GridCell, std::vector<Vec3>> grid;
    std::vector<Vec3> spots;
    for (const Sighting& sighting : group) {
        const auto is_near = [&](const Vec3& spot) { return distance(spot, sighting.point) < spacing; };
        if (std::ranges::any_of(grid[grid_cell(sighting.point, Vec3(2 * spacing))], is_near)) continue;
        spots.push_back(sighting.point);
        for (int corner = 0; corner < 8; ++corner)
            grid[grid_cell(Box{sighting.point, Vec3(spacing)}.corner(corner), Vec3(2 * spacing))].push_back(
                sighting.point);
    }
    return spots;
}

LevelFinding finding_of(const Survey& survey, Sightings& group) {
    const FindingKind kind = group[0].kind;
    LevelFinding finding{kind};
    finding.spots = spaced_spots(group, 0.6 * survey.player().radius);
    const Vec3 middle = Aabb::of(finding.spots).center();
    const Sighting central = std::ranges::min(group, {}, [&](const Sighting& s) { return distance(s.point, middle); });
    finding.point = central.point;
    finding.seen_from = central.seen_from;
    finding.through = central.through;
    finding.looks_passable = central.looks_passable;

    std::map<ObjectId, int> counts;
    for (const Sighting& sighting : group) {
        for (const ObjectId object : sighting.objects) ++counts[object];
    }
    counts.erase(no_object);
    for (const auto& [object, count] : counts) finding.objects.push_back(object);
    std::ranges::stable_sort(finding.objects, std::greater(), [&](ObjectId object) { return counts[object]; });

    std::ranges::sort(group, {}, &Sighting::size);
    switch (kind) {
        case FindingKind::crack: finding.size = group[group.size() / 2].size; break;
        case FindingKind::narrow: finding.size = group.front().size; break;
        case FindingKind::fall: finding.size = length_of_edge(survey, finding.spots); break;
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
                               [&](const IgnoredFinding& ignored) { return is_ignored_by(meant, setup.player); });
}

Result<std::vector<LevelFinding>> check_level(const CharacterController& walker, const World& surfaces,
                                              const Reach& reach, Progress* progress) {
    const ProfileScope scope("Check the level");
    const Survey survey{walker, surfaces, reach};
    Sightings sightings = all_sightings(survey, progress);
    if (!keep_going(progress, 0.95)) return fail("cancelled");

    // The sides of a snag are unseen too, and no second fault.
    std::set<std::pair<ObjectId, std::uint32_t>> snags;
    for (const Sighting& s : sightings) {
        if (s.kind == FindingKind::snag && s.part) snags.emplace(s.objects[0], *s.part);
    }
    std::erase_if(sightings, [&](const Sighting& s) {
        return s.kind == FindingKind::invisible && s.part && snags.contains({s.objects[0], *s.part});
    });

    std::vector<LevelFinding> findings;
    for (Sightings& group : Faults(sightings, walker.player()).groups()) findings.push_back(finding_of(survey, group));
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
