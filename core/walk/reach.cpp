#include "core/walk/reach.hpp"

#include <cassert>
#include <queue>

#include "core/base/profiler.hpp"
#include "core/base/text.hpp"

namespace hitlab {
namespace {

/// The four straight neighbours come first, since they are the shorter moves.
constexpr std::array<std::array<int, 2>, 8> neighbour_cells{
    {{1, 0}, {0, 1}, {-1, 0}, {0, -1}, {1, 1}, {-1, 1}, {-1, -1}, {1, -1}}};

/// The A* heuristic: the octile distance, inflated by 1% to break ties between paths of equal length.
double octile_distance(const Vec3& a, const Vec3& b) {
    const Vec3 offset = absolute(b - a);
    return 1.01 *
           std::max(std::max(offset.x, offset.z) + (std::numbers::sqrt2 - 1) * std::min(offset.x, offset.z), offset.y);
}

}  // namespace

Reach::Reach(const CharacterController& controller, const Stance& start)
    : origin_(start.feet), cell_size_(controller.player().radius) {
    add(start, 0);
}

std::uint64_t Reach::cell_of(const Vec3& point) const {
    const auto index = [&](double offset) { return static_cast<std::uint32_t>(std::llround(offset / cell_size_)); };
    return std::uint64_t{index(point.x - origin_.x)} << 32 | index(point.z - origin_.z);
}

Vec3 Reach::cell_middle(const Vec3& point) const {
    const Vec3 middle = origin_ + round((point - origin_) / cell_size_) * cell_size_;
    return {middle.x, point.y, middle.z};
}

std::optional<std::uint32_t> Reach::place_near(const Vec3& point, int ring, double rise) const {
    assert(ring >= 0 && rise >= 0);
    std::optional<std::uint32_t> nearest;
    const auto distance_squared_to = [&](std::uint32_t place) {
        return length_squared(places_[place].stance.feet - point);
    };
    for (int x = -ring; x <= ring; ++x) {
        for (int z = -ring; z <= ring; ++z) {
            const auto cell = first_in_cell_.find(cell_of(point + Vec3(x, 0, z) * cell_size_));
            if (cell == first_in_cell_.end()) continue;
            for (std::uint32_t place = cell->second; place != none; place = places_[place].next_in_cell) {
                if (std::abs(places_[place].stance.feet.y - point.y) > rise) continue;
                if (!nearest || distance_squared_to(place) < distance_squared_to(*nearest)) nearest = place;
            }
        }
    }
    return nearest;
}

std::vector<Stance> Reach::way_to(std::uint32_t place) const {
    assert(place < places_.size());
    std::vector<Stance> path{places_[place].stance};
    for (; place != 0; place = places_[place].from) path.push_back(places_[places_[place].from].stance);
    std::ranges::reverse(path);
    return path;
}

void Reach::add(const Stance& stance, std::uint32_t from) {
    std::uint32_t& first = first_in_cell_.try_emplace(cell_of(stance.feet), none).first->second;
    places_.push_back({stance, from, first});
    first = static_cast<std::uint32_t>(places_.size() - 1);
}

void Reach::expand(const CharacterController& controller, std::uint32_t place) {
    assert(place < places_.size());
    const Stance here = places_[place].stance;
    for (const auto& [x, z] : neighbour_cells) {
        Vec3 target = cell_middle(here.feet) + Vec3(x, 0, z) * cell_size_;
        const Vec3& normal = here.ground.normal;
        if (controller.is_walkable(normal)) target.y -= dot(level_part(target - here.feet), normal) / normal.y;
        // Skip a neighbour that is known and coplanar: any obstacle in between is also hit from other places.
        if (place_near(target, 0, cell_size_ / 4)) continue;
        MoveResult result = controller.travel(here, target);
        if (!result.fell && !place_near(result.end.feet, 0, cell_size_)) add(result.end, place);
        const bool is_short = length(level_part(target - result.end.feet)) > 0.1 * cell_size_;
        if (result.fell || (is_short && !result.walls.empty()))
            stops_.push_back({std::move(result), normalize(Vec3(x, 0, z))});
    }
}

Result<Reach> Reach::from(const CharacterController& controller, const Stance& start, Progress* progress) {
    const ProfileScope scope("Find the player's reach");
    Reach reach(controller, start);
    const Vec3 extent = controller.world().bounds().size();
    const double max_cells = std::max(extent.x * extent.z / square(reach.cell_size_), 1.0);
    for (std::uint32_t place = 0; place < reach.places_.size(); ++place) {
        if (place % 256 == 0 && !keep_going(progress, std::min(place / max_cells, 1.0) / 2)) return fail("cancelled");
        if (reach.places_.size() > max_places)
            return fail("the player reaches more than {} square metres, which is the limit for its radius of {}",
                        with_commas(static_cast<std::size_t>(max_places * square(reach.cell_size_))), reach.cell_size_);
        reach.expand(controller, place);
    }
    return reach;
}

Reach Reach::toward(const CharacterController& controller, const Stance& start, const Vec3& goal,
                    const std::function<bool(const Stance&)>& is_there, std::size_t limit, Progress* progress) {
    // This is A*, except that a place keeps the first path found to it.
    Reach reach(controller, start);
    std::vector<double> walked{0};
    std::priority_queue<std::pair<double, std::uint32_t>> open;
    for (open.emplace(0, 0); !open.empty() && reach.places_.size() <= limit && keep_going(progress, 0);) {
        const std::uint32_t place = open.top().second;
        open.pop();
        if (is_there(reach.places_[place].stance)) {
            reach.arrival_ = place;
            break;
        }
        reach.expand(controller, place);
        for (auto next = static_cast<std::uint32_t>(walked.size()); next < reach.places_.size(); ++next) {
            const Vec3& feet = reach.places_[next].stance.feet;
            walked.push_back(walked[place] + distance(reach.places_[place].stance.feet, feet));
            open.emplace(-(walked.back() + octile_distance(feet, goal)), next);
        }
    }
    return reach;
}

}  // namespace hitlab
