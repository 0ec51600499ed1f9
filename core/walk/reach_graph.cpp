// The searches of a reach that has all its places: which of them lead back, and the shortest way to each.

#include <queue>

#include "core/base/profiler.hpp"
#include "core/walk/leaps.hpp"

namespace hitlab {
namespace {

/// What a way pays for hanging on an edge or brushing a wall, as a factor, and for a leap, in cells.
constexpr double edge_cost = 6, wall_cost = 1.1, leap_cost = 12;

}  // namespace

void Reach::find_returns(const CharacterController& controller, Progress* progress) {
    const ProfileScope scope("Find the ways back");
    // Nearly all moves can be made both ways, so only the others need a list of where they come from.
    std::vector<std::pair<std::uint32_t, std::uint32_t>> one_way_into;
    const auto is_mutual = [&](std::uint32_t place, int direction) {
        return places_[places_[place].next[direction]].next[direction ^ 2] == place;
    };
    std::vector<std::uint32_t> exits{0};
    for (std::uint32_t place = 0; place < places_.size(); ++place) {
        places_[place].returns = false;
        if (!places_[place].is_reached) continue;
        if (places_[place].leaves_region) exits.push_back(place);
        for (int direction = 0; direction < std::ssize(places_[place].next); ++direction) {
            const std::uint32_t next = places_[place].next[direction];
            if (next < untried && !is_mutual(place, direction)) one_way_into.emplace_back(next, place);
        }
    }
    for (const auto& [from, leap] : leaps_) {
        if (places_[from].is_reached) one_way_into.emplace_back(leap.to, from);
    }
    std::ranges::sort(one_way_into);
    std::vector<bool> has_one_way_in(places_.size());
    for (const auto& [to, from] : one_way_into) has_one_way_in[to] = true;
    const auto spread_from = [&](std::uint32_t exit) {
        std::vector<std::uint32_t> queue;
        const auto visit = [&](std::uint32_t place) {
            if (!std::exchange(places_[place].returns, true)) queue.push_back(place);
        };
        visit(exit);
        for (std::size_t done = 0; done < queue.size();) {
            const std::uint32_t place = queue[done++];
            for (int direction = 0; direction < std::ssize(places_[place].next); ++direction) {
                if (places_[place].next[direction] < untried && is_mutual(place, direction))
                    visit(places_[place].next[direction]);
            }
            if (!has_one_way_in[place]) continue;
            for (const auto& [to, from] :
                 std::ranges::equal_range(one_way_into, place, {}, [](const auto& move) { return move.first; }))
                visit(from);
        }
    };
    std::ranges::for_each(exits, spread_from);
    LeapFinder(*this, controller, progress).find_ways_back(spread_from);
}

void Reach::find_shortest_ways() {
    std::vector<float> costs(places_.size(), std::numeric_limits<float>::infinity());
    std::priority_queue<std::pair<float, std::uint32_t>> queue;
    for (queue.emplace(costs[0] = 0, 0); !queue.empty();) {
        const float cost = -queue.top().first;
        const std::uint32_t place = queue.top().second;
        queue.pop();
        if (cost > costs[place]) continue;
        for_each_next(place, [&](std::uint32_t index, bool is_leap) {
            if (costs[index] <= cost) return;
            Place& next = places_[index];
            const double cells = distance(places_[place].stance.feet, next.stance.feet) / cell_size_;
            const double factor = next.is_roomy ? 1 : next.is_firm ? wall_cost : edge_cost;
            const float total = cost + static_cast<float>(std::max(cells, 0.1) * factor + (is_leap ? leap_cost : 0));
            if (total >= costs[index]) return;
            costs[index] = total;
            next.from = place;
            queue.emplace(-total, index);
        });
    }
}

}  // namespace hitlab
