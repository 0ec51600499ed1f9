#include "core/mesh/union_find.hpp"
#include "core/walk/check/detections.hpp"

namespace hitlab {
namespace {

/// A larger trap is marked at about this many places.
constexpr std::size_t max_trap_spots = 2000;

/// Returns the connected sets of the places that have no way back.
std::vector<std::vector<std::uint32_t>> places_without_return(const Reach& reach) {
    std::vector<std::uint32_t> lost;
    for (std::uint32_t place = 0; place < reach.places().size(); ++place) {
        if (reach.places()[place].is_reached && !reach.places()[place].returns) lost.push_back(place);
    }
    UnionFind sets(lost.size());
    for (std::uint32_t i = 0; i < lost.size(); ++i) {
        reach.for_each_next(lost[i], [&](std::uint32_t next, bool) {
            const auto found = std::ranges::lower_bound(lost, next);
            if (found != lost.end() && *found == next) sets.unite(i, static_cast<std::uint32_t>(found - lost.begin()));
        });
    }
    std::map<std::uint32_t, std::vector<std::uint32_t>> by_root;
    for (std::uint32_t i = 0; i < lost.size(); ++i) by_root[sets.find(i)].push_back(lost[i]);
    std::vector<std::vector<std::uint32_t>> all;
    for (auto& [root, places] : by_root) all.push_back(std::move(places));
    return all;
}

}  // namespace

std::vector<Detections> detect_traps(const LevelCheckContext& context) {
    const Reach& reach = context.reach;
    std::vector<bool> has_a_fall(reach.places().size());
    for (const Reach::Stop& stop : reach.stops()) has_a_fall[stop.place] = has_a_fall[stop.place] || stop.result.fell;
    const auto returning = std::ranges::count_if(reach.places(), &Reach::Place::returns);

    std::vector<Detections> traps;
    for (std::vector<std::uint32_t>& places : places_without_return(reach)) {
        const bool can_fall = std::ranges::any_of(places, [&](std::uint32_t place) { return has_a_fall[place]; });
        const double area = static_cast<double>(places.size()) * square(reach.cell_size());
        // A start on a ledge makes a trap of the level itself, and a fall ends a player's stay.
        const Severity severity = std::ssize(places) > returning ? Severity::note
                                  : can_fall                     ? Severity::warning
                                                                 : Severity::error;
        // A player that only hangs on an edge there has already fallen.
        std::erase_if(places, [&](std::uint32_t place) { return !reach.places()[place].is_firm; });
        if (places.empty()) continue;
        Detections& trap = traps.emplace_back();
        for (std::size_t i = 0; i < places.size(); i += 1 + places.size() / max_trap_spots) {
            const CharacterPose& stance = reach.places()[places[i]].stance;
            trap.push_back(
                {FindingKind::trap, severity, stance.feet, area, {stance.ground.object, no_object}, stance.feet});
        }
    }
    return traps;
}

}  // namespace hitlab
