#include "core/walk/reach.hpp"

#include <queue>

#include "core/base/profiler.hpp"
#include "core/base/text.hpp"

namespace hitlab {
namespace {

/// The straight ones first, since they are the shorter moves.
constexpr std::array<std::array<int, 2>, 8> neighbour_cells{
    {{1, 0}, {0, 1}, {-1, 0}, {0, -1}, {1, 1}, {-1, 1}, {-1, -1}, {1, -1}}};

/// How far it is by straight and diagonal moves. A hair more, so that of equal ways a search follows only one.
double moves_between(const Vec3& a, const Vec3& b) {
    const Vec3 way = absolute(b - a);
    return 1.01 * std::max(std::max(way.x, way.z) + (std::numbers::sqrt2 - 1) * std::min(way.x, way.z), way.y);
}

}  // namespace

Reach::Reach(const CharacterController& walker, const Stance& start)
    : origin_(start.feet), cell_size_(walker.player().radius) {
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
    std::optional<std::uint32_t> nearest;
    const auto way_to_place = [&](std::uint32_t place) { return length_squared(places_[place].stance.feet - point); };
    for (int x = -ring; x <= ring; ++x) {
        for (int z = -ring; z <= ring; ++z) {
            const auto cell = first_in_cell_.find(cell_of(point + Vec3(x, 0, z) * cell_size_));
            if (cell == first_in_cell_.end()) continue;
            for (std::uint32_t place = cell->second; place != none; place = places_[place].next_in_cell) {
                if (std::abs(places_[place].stance.feet.y - point.y) > rise) continue;
                if (!nearest || way_to_place(place) < way_to_place(*nearest)) nearest = place;
            }
        }
    }
    return nearest;
}

std::vector<Stance> Reach::way_to(std::uint32_t place) const {
    std::vector<Stance> way{places_[place].stance};
    for (; place != 0; place = places_[place].from) way.push_back(places_[places_[place].from].stance);
    std::ranges::reverse(way);
    return way;
}

void Reach::add(const Stance& stance, std::uint32_t from) {
    std::uint32_t& first = first_in_cell_.try_emplace(cell_of(stance.feet), none).first->second;
    places_.push_back({stance, from, first});
    first = static_cast<std::uint32_t>(places_.size() - 1);
}

void Reach::expand(const CharacterController& walker, std::uint32_t place) {
    const Stance here = places_[place].stance;
    for (const auto& [x, z] : neighbour_cells) {
        Vec3 target = cell_middle(here.feet) + Vec3(x, 0, z) * cell_size_;
        const Vec3& normal = here.ground.normal;
        if (walker.is_walkable(normal)) target.y -= dot(level_part(target - here.feet), normal) / normal.y;
        // Between two places on one plane and this near, nothing can be in the way that is not met from others too.
        if (place_near(target, 0, cell_size_ / 4)) continue;
        MoveResult stride = walker.travel(here, target);
        if (!stride.fell && !place_near(stride.end.feet, 0, cell_size_)) add(stride.end, place);
        const bool is_short = length(level_part(target - stride.end.feet)) > 0.1 * cell_size_;
        if (stride.fell || (is_short && !stride.walls.empty()))
            stops_.push_back({std::move(stride), normalize(Vec3(x, 0, z))});
    }
}

Result<Reach> Reach::from(const CharacterController& walker, const Stance& start, Progress* progress) {
    const ProfileScope scope("Find the player's reach");
    Reach reach(walker, start);
    const Vec3 extent = walker.world().bounds().size();
    const double at_most = std::max(extent.x * extent.z / square(reach.cell_size_), 1.0);
    for (std::uint32_t place = 0; place < reach.places_.size(); ++place) {
        if (place % 256 == 0 && !keep_going(progress, std::min(place / at_most, 1.0) / 2)) return fail("cancelled");
        if (reach.places_.size() > max_places)
            return fail("the player reaches more than {} square metres, which is the limit for its radius of {}",
                        with_commas(static_cast<std::size_t>(max_places * square(reach.cell_size_))), reach.cell_size_);
        reach.expand(walker, place);
    }
    return reach;
}

Reach Reach::toward(const CharacterController& walker, const Stance& start, const Vec3& goal,
                    const std::function<bool(const Stance&)>& is_there, std::size_t most, Progress* progress) {
    // A*, but that the first way to a place stands.
    Reach reach(walker, start);
    std::vector<double> walked{0};
    std::priority_queue<std::pair<double, std::uint32_t>> open;
    for (open.emplace(0, 0); !open.empty() && reach.places_.size() <= most && keep_going(progress, 0);) {
        const std::uint32_t place = open.top().second;
        open.pop();
        if (is_there(reach.places_[place].stance)) {
            reach.arrival_ = place;
            break;
        }
        reach.expand(walker, place);
        for (auto next = static_cast<std::uint32_t>(walked.size()); next < reach.places_.size(); ++next) {
            const Vec3& feet = reach.places_[next].stance.feet;
            walked.push_back(walked[place] + distance(reach.places_[place].stance.feet, feet));
            open.emplace(-(walked.back() + moves_between(feet, goal)), next);
        }
    }
    return reach;
}

}  // namespace hitlab
