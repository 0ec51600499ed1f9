#include "core/walk/check/inspection.hpp"

#include <set>

#include "core/base/parallel.hpp"
#include "core/base/profiler.hpp"
#include "core/walk/floor_map.hpp"

namespace hitlab {
namespace {

// These are in cells, which are one radius wide.
constexpr int square_side = 16;
/// Cracks are looked for this far from a place.
constexpr double crack_range = 3;
/// A detection depends on what lies within the first distance, and a verdict on what lies within the second.
constexpr double detection_range = 5, verdict_range = 24;

/// The part of a reach that lies in one square of cells.
struct ReachSquare {
    glm::ivec2 corner{0};
    std::vector<std::uint32_t> places;
    std::vector<const Reach::Stop*> stops;
    /// The bounds of the feet of its places, and of those that were not reached the last time or are no longer.
    Aabb feet, altered;
    /// The part of its column that is near any place.
    Aabb surroundings;
    bool is_due = false;
};

/// Keeps one of the stops that end at the same spot against the same wall.
class DistinctStops {
public:
    explicit DistinctStops(double spacing) : spacing_(spacing) {}

    bool is_new(const Reach::Stop& stop) {
        const Vec3 spot = floor(stop.result.end.feet / spacing_), facing = round(2.0 * stop.result.walls.back().normal);
        return known_.insert({spot.x, spot.y, spot.z, facing.x, facing.y, facing.z}).second;
    }

private:
    double spacing_;
    std::set<std::array<double, 6>> known_;
};

Detections detections_in(const LevelCheckContext& context, const ReachSquare& square) {
    Detections found;
    if (!square.surroundings.empty()) detect_cracks(context, square.surroundings, found);
    for (const std::uint32_t index : square.places) {
        const Reach::Place& place = context.reach.places()[index];
        detect_ghosts(context, place.stance, found);
        if (place.is_firm) detect_flipped_floor(context, place.stance, found);
    }
    DistinctStops walls(context.player().radius), wedges(context.player().radius / 2);
    for (const Reach::Stop* stop : square.stops) {
        if (stop->result.fell) {
            detect_fall(context, *stop, found);
            continue;
        }
        if (walls.is_new(*stop)) {
            detect_invisible_colliders(context, *stop, found);
            detect_flipped_wall(context, *stop, found);
            if (context.player().jump > 0) detect_fall_over(context, *stop, found);
        }
        const std::optional<Reach::Stop> wedge = wedge_beyond(context, *stop);
        if (wedge && wedges.is_new(*wedge)) detect_narrow_opening(context, *wedge, found);
    }
    return found;
}

/// Sorts a reach into squares, and finds those that must be looked at again.
class ReachSquares {
public:
    ReachSquares(const LevelCheckContext& context, const std::vector<bool>& was_reached, std::span<const Aabb> changed)
        : context_(context), cell_(context.reach.cell_size()) {
        const std::vector<Reach::Place>& places = context.reach.places();
        for (std::uint32_t index = 0; index < places.size(); ++index) {
            const bool has_altered = places[index].is_reached != (index < was_reached.size() && was_reached[index]);
            if (!has_altered && !places[index].is_reached) continue;
            ReachSquare& square = square_of(index);
            if (has_altered) square.altered.grow(context.feet_at(index));
            if (!places[index].is_reached) continue;
            square.places.push_back(index);
            square.feet.grow(context.feet_at(index));
        }
        for (const Reach::Stop& stop : context.reach.stops()) {
            if (places[stop.place].is_reached) square_of(stop.place).stops.push_back(&stop);
        }
        std::vector<const ReachSquare*> with_places;
        for (const auto& [key, square] : all) with_places.push_back(&square);
        for (const ReachSquare* square : with_places) spread(*square);
        const Columns edits(changed, detection_range * cell_);
        for (auto& [key, square] : all) square.is_due |= edits.touch(column_of(square.corner));
    }

    std::unordered_map<std::uint64_t, ReachSquare> all;

private:
    ReachSquare& at(const glm::ivec2& corner) {
        ReachSquare& square = all[key_of(corner)];
        square.corner = corner;
        return square;
    }
    ReachSquare& square_of(std::uint32_t place) {
        return at(context_.reach.cell_of(context_.feet_at(place)) & -square_side);
    }

    [[nodiscard]] Aabb column_of(const glm::ivec2& corner) const {
        const Vec3 first = context_.feet_at(0) + Vec3(corner.x - 0.5, -infinity, corner.y - 0.5) * cell_;
        return {first, {first.x + square_side * cell_, infinity, first.z + square_side * cell_}};
    }

    void spread(const ReachSquare& square) {
        const Vec3 below(crack_range * cell_, context_.player().step + cell_, crack_range * cell_);
        const Vec3 above(below.x, context_.jumper.player().height, below.z);
        const Aabb& region = context_.reach.region();
        const Aabb near{max(square.feet.min - below, region.min), min(square.feet.max + above, region.max)};
        for (int i = 0; i < 9; ++i) {
            const glm::ivec2 corner = square.corner + glm::ivec2(i % 3 - 1, i / 3 - 1) * square_side;
            const Aabb column = column_of(corner);
            if (!square.feet.empty() && column.overlaps(near))
                at(corner).surroundings.grow({max(near.min, column.min), min(near.max, column.max)});
            if (!square.altered.empty() && column.overlaps(square.altered.inflated(crack_range * cell_)))
                at(corner).is_due = true;
        }
    }

    const LevelCheckContext& context_;
    double cell_;
};

bool passes_through(const Way& way, std::span<const Aabb> boxes, const PlayerCapsule& player) {
    const Columns columns(boxes, 1.5 * player.radius);
    for (std::size_t i = 1; i < way.path.size(); ++i) {
        const Vec3 &from = way.path[i - 1], &to = way.path[i];
        const int steps = columns.touch({min(from, to), max(from, to)})
                              ? 1 + static_cast<int>(distance(from, to) / player.radius)
                              : 0;
        for (int step = 0; step < steps; ++step) {
            if (columns.touch(mix(from, to, (step + 0.5) / steps))) return true;
        }
    }
    return false;
}

}  // namespace

std::vector<Aabb> Inspection::detect(const LevelCheckContext& context, std::span<const Aabb> changed,
                                     Progress* progress) {
    const ProfileScope scope("Detect faults");
    const ReachSquares squares(context, was_reached_, changed);
    std::vector<Aabb> stirred(changed.begin(), changed.end());
    std::vector<std::pair<std::shared_ptr<const Detections>*, const ReachSquare*>> due;
    std::erase_if(squares_, [&](const auto& known) { return !squares.all.contains(known.first); });
    for (const auto& [key, square] : squares.all) {
        if (!square.altered.empty()) stirred.push_back(square.altered);
        if (square.is_due || !squares_.contains(key)) due.emplace_back(&squares_[key], &square);
    }
    std::atomic<std::size_t> done = 0;
    parallel_each(due.size(), [&](std::size_t i) {
        if (keep_going(progress, 0.7 + 0.25 * static_cast<double>(done++) / static_cast<double>(due.size())))
            *due[i].first = std::make_shared<const Detections>(detections_in(context, *due[i].second));
    });
    was_reached_.clear();
    std::ranges::transform(context.reach.places(), std::back_inserter(was_reached_), &Reach::Place::is_reached);
    return stirred;
}

void Inspection::judge_all(const LevelCheckContext& context, std::vector<Detections> groups,
                           std::span<const Aabb> changed, std::span<const Aabb> stirred) {
    const ProfileScope scope("Prove the findings");
    const Columns near_a_change(stirred, verdict_range * context.player().radius);
    const auto before = std::exchange(verdicts_, {});
    std::vector<std::pair<GroupKey, Detections>> open;
    for (Detections& group : groups) {
        const Detection& first = group[0];
        const GroupKey key{first.kind, group.size(), first.point.x, first.point.y, first.point.z, first.size};
        const auto known = before.find(key);
        const bool holds =
            known != before.end() &&
            !(known->second && passes_through(known->second->witness.way, changed, context.player())) &&
            std::ranges::none_of(group, [&](const Detection& each) { return near_a_change.touch(each.point); });
        verdicts_[key] = holds ? known->second : nullptr;
        if (!holds) open.emplace_back(key, std::move(group));
    }
    std::vector<std::optional<Judgement>> judged(open.size());
    parallel_each(open.size(), [&](std::size_t i) { judged[i] = judge(context, std::move(open[i].second)); });
    std::vector<std::uint32_t> places;
    for (const std::optional<Judgement>& verdict : judged) places.push_back(verdict ? verdict->place : 0);
    std::vector<std::optional<Way>> ways = replay_to_each(context.jumper, context.reach, places);
    for (std::size_t i = 0; i < open.size(); ++i) {
        std::optional<Judgement>& verdict = judged[i];
        std::optional<Way>& way = ways[i];
        if (!verdict || !way) continue;
        way->append(verdict->finding.witness.way);
        verdict->finding.witness.way = *std::move(way);
        verdicts_[open[i].first] = std::make_shared<const LevelFinding>(std::move(verdict->finding));
    }
}

Result<> Inspection::update(const LevelCheckContext& context, std::span<const Aabb> changed, bool is_whole,
                            Progress* progress) {
    const ProfileScope scope("Check the level");
    const std::vector<Aabb> stirred = detect(context, changed, progress);
    if (!keep_going(progress, 0.95)) return fail("cancelled");
    std::vector<const Detection*> all;
    for (const auto& [key, detections] : squares_) {
        for (const Detection& detection : *detections) {
            if (is_whole || detection.kind != FindingKind::narrow) all.push_back(&detection);
        }
    }
    std::vector<Detections> groups = group_detections(std::move(all), context.player());
    if (is_whole) std::ranges::move(detect_traps(context), std::back_inserter(groups));
    judge_all(context, std::move(groups), changed, stirred);

    findings_.clear();
    for (const auto& [key, finding] : verdicts_) {
        if (finding) findings_.push_back(*finding);
    }
    std::ranges::stable_sort(findings_, {}, [&](const LevelFinding& finding) {
        return std::tuple(finding.severity, finding.kind, distance(finding.point, context.feet_at(0)));
    });
    return {};
}

}  // namespace hitlab
