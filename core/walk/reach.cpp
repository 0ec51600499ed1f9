#include "core/walk/reach.hpp"

#include <queue>
#include <unordered_set>

#include "core/base/parallel.hpp"
#include "core/base/profiler.hpp"
#include "core/base/text.hpp"
#include "core/walk/leaps.hpp"

namespace hitlab {
namespace {

/// The four straight neighbours come first, since they are the shorter moves.
constexpr std::array<std::array<int, 2>, 8> neighbour_cells{
    {{1, 0}, {0, 1}, {-1, 0}, {0, -1}, {1, 1}, {-1, 1}, {-1, -1}, {1, -1}}};

constexpr int first_diagonal = 4;

// These are in radii.
/// Two capsules of this radius in neighbouring cells cover all that the player sweeps between them.
constexpr double roomy_radius = 1.25;
/// Poses that are this close are one place.
constexpr double same_pose = 0.06;
/// A change in the level alters the moves that start within this distance.
constexpr double range_of_a_change = 4;

/// A cell has several places at one height only where the player cannot walk from one to the other.
constexpr int max_places_a_storey = 3;
/// A* expands this many places at a time, for the cores to share.
constexpr std::size_t places_at_a_time = 8;

/// The A* heuristic: the octile distance, inflated by 1% to break ties between paths of equal length.
double octile_distance(const Vec3& a, const Vec3& b) {
    const Vec3 offset = absolute(b - a);
    return 1.01 *
           std::max(std::max(offset.x, offset.z) + (std::numbers::sqrt2 - 1) * std::min(offset.x, offset.z), offset.y);
}

/// Elsewhere, two straight moves lead wherever a diagonal one does.
bool is_hemmed_in(const Reach::Place& place) {
    return (place.hindered & place.hindered >> 2 & 3) != 0;
}

bool has_room_around(const CharacterController& walker, const CharacterPose& stance) {
    const PlayerCapsule& player = walker.player();
    if (!walker.is_walkable(stance.ground.normal)) return false;
    const double radius = roomy_radius * player.radius;
    const double lift = player.radius + 1.1 * (radius - player.radius) / stance.ground.normal.y;
    const double half = std::max(player.height - player.radius - lift, 0.0) / 2;
    std::vector<Hit> hits;
    overlap_shape(walker.world(), stance.feet + upward * (lift + half), {{0, half, 0}, radius}, hits, player.layers);
    return hits.empty();
}

}  // namespace

Reach::Reach(const CharacterController& controller, const CharacterPose& start, const Aabb& region)
    : origin_(start.feet), cell_size_(controller.player().radius), region_(region) {
    arrive(landing_at(controller.crouched(), start), 0);
}

glm::ivec2 Reach::cell_of(const Vec3& point) const {
    const Vec3 offset = clamp(floor((point - origin_) / cell_size_ + 0.5), Vec3(-1e9), Vec3(1e9));
    return {offset.x, offset.z};
}

std::uint32_t Reach::first_in(const glm::ivec2& cell) const {
    const auto chunk = chunks_.find(key_of(cell & -chunk_side));
    const glm::ivec2 within = cell & (chunk_side - 1);
    return chunk == chunks_.end() ? none : chunk->second[within.x * chunk_side + within.y];
}

std::uint32_t& Reach::first_in_writable(const glm::ivec2& cell) {
    const auto [chunk, is_new] = chunks_.try_emplace(key_of(cell & -chunk_side));
    if (is_new) chunk->second.fill(none);
    const glm::ivec2 within = cell & (chunk_side - 1);
    return chunk->second[within.x * chunk_side + within.y];
}

Vec3 Reach::cell_middle(const Vec3& point) const {
    const glm::ivec2 cell = cell_of(point);
    return {origin_.x + cell.x * cell_size_, point.y, origin_.z + cell.y * cell_size_};
}

std::optional<std::uint32_t> Reach::place_near(const Vec3& point, int ring, double rise) const {
    assert(ring >= 0 && rise >= 0);
    std::optional<std::uint32_t> nearest;
    const auto distance_squared_to = [&](std::uint32_t place) {
        return length_squared(places_[place].stance.feet - point);
    };
    const glm::ivec2 middle = cell_of(point);
    for (int x = -ring; x <= ring; ++x) {
        for (int z = -ring; z <= ring; ++z) {
            for (auto place = first_in(middle + glm::ivec2(x, z)); place != none; place = places_[place].next_in_cell) {
                if (!places_[place].is_reached || std::abs(places_[place].stance.feet.y - point.y) > rise) continue;
                if (!nearest || distance_squared_to(place) < distance_squared_to(*nearest)) nearest = place;
            }
        }
    }
    return nearest;
}

std::vector<std::uint32_t> Reach::path_to(std::uint32_t place) const {
    assert(places_[place].is_reached);
    std::vector<std::uint32_t> path{place};
    while (path.back() != 0) path.push_back(places_[path.back()].from);
    std::ranges::reverse(path);
    return path;
}

Leap Reach::move_between(std::uint32_t from, std::uint32_t to) const {
    const auto& next = places_[from].next;
    if (const auto* const found = std::ranges::find(next, to); found != next.end())
        return {to, target_of(from, static_cast<int>(found - next.begin()))};
    const auto [first, last] = leaps_.equal_range(from);
    return std::find_if(first, last, [&](const auto& leap) { return leap.second.to == to; })->second;
}

/// Returns the centre of a neighbouring cell, on the plane that the player stands on.
Vec3 Reach::target_of(std::uint32_t place, int direction) const {
    const CharacterPose& here = places_[place].stance;
    const auto [x, z] = neighbour_cells[direction];
    Vec3 target = cell_middle(here.feet) + Vec3(x, 0, z) * cell_size_;
    if (places_[place].is_roomy)
        target.y -= dot(horizontal_part(target - here.feet), here.ground.normal) / here.ground.normal.y;
    return target;
}

Reach::Landing Reach::landing_at(const CharacterController& walker, const CharacterPose& stance) const {
    int tried = 0;
    for (auto place = first_in(cell_of(stance.feet)); place != none; place = places_[place].next_in_cell) {
        const Vec3& feet = places_[place].stance.feet;
        if (std::abs(feet.y - stance.feet.y) > cell_size_) continue;
        const auto is_there = [&](const Vec3& point) { return distance(point, feet) < same_pose * cell_size_; };
        if (is_there(stance.feet) || is_there(walker.travel(stance, feet).end.feet)) return {place};
        if (++tried == max_places_a_storey) return {};
    }
    const bool is_firm = walker.has_ground_under(stance.feet);
    return {none, {.stance = stance, .is_firm = is_firm, .is_roomy = is_firm && has_room_around(walker, stance)}};
}

std::uint32_t Reach::arrive(const Landing& landing, std::uint32_t from) {
    std::uint32_t index = landing.known;
    if (index == none) {
        if (!landing.place.stance.is_grounded()) return none;
        index = static_cast<std::uint32_t>(places_.size());
        places_.push_back(landing.place);
        places_.back().next_in_cell = std::exchange(first_in_writable(cell_of(landing.place.stance.feet)), index);
    }
    if (Place& place = places_[index]; !std::exchange(place.is_reached, true)) {
        place.from = from;
        ++reached_;
        open_.push_back(index);
    }
    return index;
}

void Reach::infer_from(const CharacterController& walker, const Move& move, const MoveResult& result) {
    const Place& here = places_[move.place];
    Place& there = places_[here.next[move.direction]];
    const Vec3 moved = result.end.feet - here.stance.feet;
    const double exact = 1e-3 * cell_size_;
    if (distance(result.end.feet, there.stance.feet) > exact ||
        std::abs(moved.y) > std::min(cell_size_ / 10, walker.player().step))
        return;
    const auto [x, z] = neighbour_cells[move.direction];
    const int back = move.direction ^ 2;
    if (result.walls.empty()) {
        // A level and straight move can be made both ways.
        const bool is_straight = length(horizontal_part(moved - Vec3(x, 0, z) * cell_size_)) < exact;
        if (is_straight && here.is_firm && there.is_firm && there.next[back] == untried) there.next[back] = move.place;
    } else if (std::abs(cross(Vec2(moved.x, moved.z), Vec2(x, z))) < exact && there.next[move.direction] == untried &&
               dot(normalize_or(horizontal_part(result.walls.back().normal), upward), Vec3(x, 0, z)) < -0.9999) {
        // A wall that was met head-on would only be met again.
        there.next[move.direction] = none;
        there.hindered |= 1 << move.direction;
    }
}

std::vector<Reach::Move> Reach::make_moves(const CharacterController& walker, std::span<const Move> moves) {
    std::vector<std::pair<MoveResult, Landing>> outcomes(moves.size());
    parallel_for(moves.size(), 8, [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i) {
            const CharacterPose& here = places_[moves[i].place].stance;
            auto& [result, landing] = outcomes[i];
            result = walker.travel(here, target_of(moves[i].place, moves[i].direction));
            const bool has_stayed = cell_of(result.end.feet) == cell_of(here.feet) &&
                                    std::abs(result.end.feet.y - here.feet.y) < cell_size_ / 4;
            if (!result.fell && !has_stayed) landing = landing_at(walker, result.end);
        }
    });
    std::vector<Move> again;
    const auto first_new = static_cast<std::uint32_t>(places_.size());
    for (std::size_t i = 0; i < moves.size(); ++i) {
        auto& [result, landing] = outcomes[i];
        const Move& move = moves[i];
        if (landing.place.stance.is_grounded()) {
            const std::uint32_t newest = first_in(cell_of(result.end.feet));
            if (newest != none && newest >= first_new) {
                again.push_back(move);
                continue;
            }
        }
        const std::uint32_t next = arrive(landing, move.place);
        places_[move.place].next[move.direction] = next;
        if (result.fell || !result.walls.empty()) places_[move.place].hindered |= 1 << move.direction;
        if (next != none) infer_from(walker, move, result);
        const Vec3 left = horizontal_part(target_of(move.place, move.direction) - result.end.feet);
        if (result.fell || (length(left) > 0.1 * cell_size_ && !result.walls.empty())) {
            const auto [x, z] = neighbour_cells[move.direction];
            stops_.push_back(
                {std::move(result), normalize(Vec3(x, 0, z)), move.place, target_of(move.place, move.direction)});
        }
    }
    return again;
}

void Reach::expand(const CharacterController& walker, std::span<const std::uint32_t> places) {
    for (const std::uint32_t place : places) {
        for_each_next(place, [&](std::uint32_t next, bool) { arrive({next}, place); });
        if (walker.player().jump > 0 && !std::exchange(places_[place].has_jumped, true)) unjumped_.push_back(place);
    }
    for (const int first : {0, first_diagonal}) {
        std::vector<Move> moves;
        for (int direction = first; direction < first + first_diagonal; ++direction) {
            for (const std::uint32_t place : places) {
                if (places_[place].next[direction] == untried) moves.push_back({place, direction});
            }
        }
        settle(walker, std::move(moves));
    }
}

void Reach::settle(const CharacterController& walker, std::vector<Move> moves) {
    const double flush = std::min(cell_size_ / 4, walker.player().step + 1e-4 * cell_size_);
    while (!moves.empty()) {
        std::vector<Move> due, waiting;
        std::unordered_set<std::uint64_t> claimed;
        for (const Move& move : moves) {
            Place& here = places_[move.place];
            const Vec3 target = target_of(move.place, move.direction);
            const std::optional<std::uint32_t> known = place_near(target, 0, flush);
            const auto is_in_reach = [&](const Place& other) {
                return other.is_roomy &&
                       distance(other.stance.feet, here.stance.feet) < 1.5 * cell_size_ / here.stance.ground.normal.y;
            };
            if (here.next[move.direction] != untried) continue;
            if (!is_inside(target)) {
                here.next[move.direction] = none;
                here.leaves_region = true;
            } else if (known && here.is_roomy && is_in_reach(places_[*known])) {
                here.next[move.direction] = *known;
            } else if (move.direction >= first_diagonal && !is_hemmed_in(here)) {
                here.next[move.direction] = none;
            } else if (known || move.has_waited || claimed.insert(key_of(cell_of(target))).second) {
                due.push_back(move);
            } else {
                // Once another move has found the place, this one may need no walk.
                waiting.push_back({move.place, move.direction, true});
            }
        }
        moves = make_moves(walker, due);
        moves.insert(moves.end(), waiting.begin(), waiting.end());
    }
}

void Reach::review_jumps() {
    const auto is_lost = [](const Place& place) {
        return place.has_jumped && !place.is_reached && !place.is_forgotten;
    };
    if (std::ranges::none_of(places_, is_lost)) return;
    for (std::uint32_t place = 0; place < places_.size(); ++place) {
        places_[place].has_jumped = places_[place].is_reached;
        if (places_[place].is_reached) unjumped_.push_back(place);
    }
}

Result<bool> Reach::grow(const CharacterController& controller, std::size_t places, Progress* progress) {
    const ProfileScope scope("Find the player's reach");
    const CharacterController walker = controller.crouched();
    const Aabb level = controller.world().bounds();
    const Vec3 extent = min(level.max, region_.max) - max(level.min, region_.min);
    const auto walk_on = [&](std::size_t limit) {
        while (!open_.empty() && places_.size() < limit &&
               keep_going(progress, 0.7 * std::min(area() / std::max(extent.x * extent.z, area()), 1.0)))
            expand(walker, std::exchange(open_, {}));
    };
    walk_on(std::min(places, max_places));
    while (open_.empty() && !unjumped_.empty() && places_.size() < places) {
        LeapFinder(*this, controller, progress).jump_onward([&] { walk_on(max_places); });
        if (unjumped_.empty()) review_jumps();
    }
    if (progress && progress->cancelled()) return fail("cancelled");
    if (places_.size() >= max_places)
        return fail("the player reaches more than {} square metres, which is the limit for its radius of {}",
                    with_commas(static_cast<std::size_t>(max_places * square(cell_size_))), cell_size_);
    return open_.empty() && unjumped_.empty();
}

Result<Reach> Reach::from(const CharacterController& controller, const CharacterPose& start, Progress* progress,
                          const Aabb& region) {
    Reach reach(controller, start, region);
    HITLAB_CHECK(reach.grow(controller, max_places, progress));
    reach.find_shortest_ways();
    return reach;
}

std::optional<std::uint32_t> Reach::grow_toward(const CharacterController& controller, const Vec3& goal,
                                                const std::function<bool(const CharacterPose&)>& is_there,
                                                std::size_t limit, Progress* progress) {
    const CharacterController walker = controller.crouched();
    std::optional<std::uint32_t> arrival;
    const auto can_go_on = [&] { return !arrival && places_.size() <= limit && keep_going(progress, 0); };
    // This is A*, except that a place keeps the first path found to it.
    std::vector<double> walked(places_.size());
    const auto walk_on = [&] {
        std::priority_queue<std::pair<double, std::uint32_t>> queue;
        for (std::vector<std::uint32_t> best; can_go_on(); best.clear()) {
            walked.resize(places_.size());
            for (const std::uint32_t place : std::exchange(open_, {})) {
                const Vec3& feet = places_[place].stance.feet;
                walked[place] = walked[places_[place].from] + distance(places_[places_[place].from].stance.feet, feet);
                queue.emplace(-(walked[place] + octile_distance(feet, goal)), place);
                if (!arrival && is_there(places_[place].stance)) arrival = place;
            }
            for (; !queue.empty() && best.size() < places_at_a_time; queue.pop()) best.push_back(queue.top().second);
            if (best.empty()) break;
            expand(walker, best);
        }
        if (!can_go_on()) unjumped_.clear();
    };
    walk_on();
    while (can_go_on() && !unjumped_.empty()) LeapFinder(*this, controller, progress).jump_onward(walk_on, can_go_on);
    find_shortest_ways();
    return arrival;
}

void Reach::forget(const PlayerCapsule& player, std::span<const Aabb> changed) {
    const Columns within_a_jump(changed, (range_of_a_change + LeapFinder::range_of(player)) * cell_size_);
    const Columns columns(changed, range_of_a_change * cell_size_);
    // A cell is forgotten as a whole.
    const auto is_changed = [&](std::uint32_t place) { return columns.touch(cell_middle(places_[place].stance.feet)); };
    for (std::uint32_t place = 0; place < places_.size(); ++place) {
        places_[place].is_reached = false;
        // The start always jumps again, so that review_jumps() is called.
        places_[place].has_jumped &= place > 0 && !within_a_jump.touch(places_[place].stance.feet);
        if (places_[place].is_forgotten || !is_changed(place)) continue;
        places_[place].is_forgotten = true;
        first_in_writable(cell_of(places_[place].stance.feet)) = none;
    }
    if (places_[0].is_forgotten) {
        places_[0] = {.stance = places_[0].stance, .is_firm = places_[0].is_firm};
        first_in_writable(cell_of(origin_)) = 0;
    }
    for (Place& place : places_) {
        for (std::uint32_t& next : place.next) {
            if (next < untried && places_[next].is_forgotten) next = untried;
        }
    }
    std::erase_if(stops_, [&](const Stop& stop) { return is_changed(stop.place); });
    std::erase_if(leaps_, [&](const auto& leap) {
        return is_changed(leap.first) || is_changed(leap.second.to) ||
               columns.touch(Aabb::of(std::array{places_[leap.first].stance.feet, places_[leap.second.to].stance.feet,
                                                 leap.second.target}));
    });
    if (floors_) floors_ = floors_->without(columns);
    reached_ = 0;
    open_.clear();
    unjumped_.clear();
    arrive({0}, 0);
}

}  // namespace hitlab
