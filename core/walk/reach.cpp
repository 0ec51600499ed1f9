#include "core/walk/reach.hpp"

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

Reach::Reach(const CharacterController& controller, const CharacterPose& start)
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

std::vector<CharacterPose> Reach::path_to(std::uint32_t place) const {
    assert(place < places_.size());
    std::vector<CharacterPose> path{places_[place].stance};
    for (; place != 0; place = places_[place].from) path.push_back(places_[places_[place].from].stance);
    std::ranges::reverse(path);
    return path;
}

void Reach::add(const CharacterPose& stance, std::uint32_t from) {
    std::uint32_t& first = first_in_cell_.try_emplace(cell_of(stance.feet), none).first->second;
    places_.push_back({stance, from, first});
    first = static_cast<std::uint32_t>(places_.size() - 1);
}

void Reach::expand(const CharacterController& controller, std::uint32_t place) {
    assert(place < places_.size());
    const CharacterPose here = places_[place].stance;
    for (const auto& [x, z] : neighbour_cells) {
        Vec3 target = cell_middle(here.feet) + Vec3(x, 0, z) * cell_size_;
        const Vec3& normal = here.ground.normal;
        if (controller.is_walkable(normal)) target.y -= dot(horizontal_part(target - here.feet), normal) / normal.y;
        // Skip a neighbour that is known and coplanar: any obstacle in between is also hit from other places.
        if (place_near(target, 0, cell_size_ / 4)) continue;
        MoveResult result = controller.travel(here, target);
        if (!result.fell && !place_near(result.end.feet, 0, cell_size_)) add(result.end, place);
        const bool is_short = length(horizontal_part(target - result.end.feet)) > 0.1 * cell_size_;
        if (result.fell || (is_short && !result.walls.empty()))
            stops_.push_back({std::move(result), normalize(Vec3(x, 0, z))});
    }
}

Result<Reach> Reach::from(const CharacterController& controller, const CharacterPose& start, Progress* progress) {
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

Reach Reach::toward(const CharacterController& controller, const CharacterPose& start, const Vec3& goal,
                    const std::function<bool(const CharacterPose&)>& is_there, std::size_t limit, Progress* progress) {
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

std::optional<CharacterPose> find_main_floor(const CharacterController& controller, const Vec3& near) {
    constexpr int cells = 16, max_storeys = 8;
    const PlayerCapsule& player = controller.player();
    const Aabb bounds = controller.world().bounds();
    std::vector<CharacterPose> stances;
    for (int cell = 0; cell < cells * cells && !bounds.empty(); ++cell) {
        const glm::ivec2 place(cell % cells, cell / cells);
        Vec3 from = bounds.min + bounds.size() * Vec3((place.x + 0.5) / cells, 1, (place.y + 0.5) / cells) + upward;
        for (int storey = 0; storey < max_storeys; ++storey) {
            const std::optional<Hit> floor = raycast(controller.world(), {from, -upward}, {player.layers});
            if (!floor) break;
            const Result<CharacterPose> stance = controller.drop_at(floor->point, [](ObjectId) { return ""; });
            if (stance && controller.is_walkable(floor->normal)) stances.push_back(*stance);
            from = floor->point - upward * player.radius;
        }
    }
    if (stances.empty()) return std::nullopt;
    // A roof has as much area as the floor below, or a little more, so the lowest storey with half the maximum wins.
    const auto count_at_level = [&](const CharacterPose& stance) {
        return std::ranges::count_if(
            stances, [&](const CharacterPose& other) { return std::abs(other.level - stance.level) < player.radius; });
    };
    const auto max_count = count_at_level(std::ranges::max(stances, {}, count_at_level));
    const double level = std::ranges::min(stances, {}, [&](const CharacterPose& stance) {
                             return 2 * count_at_level(stance) >= max_count ? stance.level : infinity;
                         }).level;
    return std::ranges::min(stances, {}, [&](const CharacterPose& stance) {
        return stance.level - level < player.radius
                   ? distance(stance.feet, near) + (stance.level < level ? infinity : 0)
                   : infinity;
    });
}

Mesh walkable_overlay(const CharacterController& controller, const Reach& reach, std::size_t max_places) {
    const double cell = reach.cell_size();
    const auto height_of = [](const CharacterPose& stance) { return std::max(stance.feet.y, stance.level); };
    // A corner's height is the mean of the cells that meet there, so that the overlay is smooth on a ramp.
    const auto corner_at = [&](const Vec3& corner) {
        double sum = 0;
        int count = 0;
        for (const Vec3& direction : {Vec3(1, 0, 1), Vec3(1, 0, -1), Vec3(-1, 0, 1), Vec3(-1, 0, -1)}) {
            const std::optional<std::uint32_t> place = reach.place_near(corner + direction * (cell / 2), 0, 1.5 * cell);
            sum += place ? height_of(reach.places()[*place].stance) : 0;
            count += static_cast<int>(place.has_value());
        }
        return Vec3(corner.x, (count > 0 ? sum / count : corner.y) + cell / 16, corner.z);
    };
    Mesh overlay;
    for (const Reach::Place& place : std::span(reach.places()).first(std::min(max_places, reach.places().size()))) {
        const Vec3& feet = place.stance.feet;
        // Skip places where the player hangs on an edge. A sphere cast, unlike a ray, does not drop through a crack.
        const Ray down{feet + upward * cell, -upward, 2 * cell};
        if (!any_hit(controller.world(), down, cell / 4, {controller.player().layers, true})) continue;
        const auto first = static_cast<std::uint32_t>(overlay.vertices.size());
        for (const Vec3& direction : {Vec3(-1, 0, -1), Vec3(-1, 0, 1), Vec3(1, 0, 1), Vec3(1, 0, -1)})
            overlay.vertices.push_back(corner_at(reach.cell_middle(feet) + direction * (cell / 2)));
        overlay.triangles.push_back({first, first + 1, first + 2});
        overlay.triangles.push_back({first, first + 2, first + 3});
    }
    return overlay;
}

}  // namespace hitlab
