#include "core/ops/level/throw_map.hpp"

#include <numeric>
#include <set>

#include "core/base/parallel.hpp"
#include "core/trajectory/aim.hpp"
#include "core/walk/sight.hpp"

namespace hitlab::ops {
namespace {

constexpr std::size_t max_throwers = 320, throwers_at_once = 32;
/// So many places are offered, which are at least so many of the player's heights apart.
constexpr std::size_t max_offered = 5;
constexpr double offered_apart = 2.5;
/// A throw that works is handed on to the neighbouring places this many times.
constexpr int handing_rounds = 3;

/// Returns how far the throw gets over level ground.
double level_range(ThrowSetup setup, double height) {
    const World ground = with_ground({}, 0, {}, setup.options.layers);
    double range = 0;
    for (int degrees = 0; degrees <= 60; degrees += 10) {
        setup.direction = {1, std::tan(glm::radians(static_cast<double>(degrees))), 0};
        if (const Result<Flight> flight = fly(ground, upward * height, setup.velocity(), setup.options))
            range = std::max(range, length(horizontal_part(flight->end())));
    }
    return range;
}

class ThrowMapper {
public:
    ThrowMapper(const World& world, const StandingRoom& room, const ThrowSetup& setup, const SpreadOptions& errors)
        : world_(world), room_(room), setup_(setup), errors_(errors), goal_(setup.goal.value_or(Sphere())) {
        const double range = 1.1 * level_range(setup, room.player().height) + goal_.radius;
        // A throw from above goes farther. If nothing is in range, the nearest places show by how much.
        const auto beyond_range = [&](const StandingRoom::Spot& spot) {
            const Vec3 offset = spot.feet - goal_.center;
            return length(horizontal_part(offset)) - range - 3 * std::max(offset.y, 0.0);
        };
        const double limit = std::max(0.0, beyond_range(std::ranges::min(room.spots(), {}, beyond_range)) + range / 2);
        districts_ =
            room.districts(max_throwers, [&](const StandingRoom::Spot& spot) { return beyond_range(spot) <= limit; });
        best_.resize(districts_.centers.size());
        neighbours_.resize(best_.size());
        for (std::uint32_t spot = 0; spot < room.spots().size(); ++spot) {
            const std::uint32_t own = districts_.of[spot];
            if (own == StandingRoom::none) continue;
            room.for_each_neighbour(spot, [&](std::uint32_t next) {
                const std::uint32_t other = districts_.of[next];
                if (other != own && other != StandingRoom::none) neighbours_[own].insert(other);
            });
        }
    }

    /// Returns the throwers, the nearest to the goal first.
    [[nodiscard]] std::vector<std::size_t> by_distance() const {
        std::vector<std::size_t> order(best_.size());
        std::iota(order.begin(), order.end(), 0);
        std::ranges::stable_sort(order, {}, [&](std::size_t i) { return distance(from(i).from, goal_.center); });
        return order;
    }

    void search(std::size_t thrower) { best_[thrower] = land_quickly(world_, from(thrower), errors_); }

    /// Has each thrower try what works better for a neighbour, such as a way through a door. `is_new` says whose throws
    /// have not been handed on yet, before and after.
    void hand_on(std::vector<std::uint8_t>& is_new) {
        std::vector<std::vector<Vec3>> hints(best_.size());
        for (std::size_t i = 0; i < best_.size(); ++i) {
            for (const std::uint32_t neighbour : neighbours_[i]) {
                const Landing& theirs = best_[neighbour];
                if (!is_new[neighbour] || theirs.share < best_[i].share + 0.15) continue;
                // The same throw, and the same pitch toward the place where it first hits.
                const Vec3& way = theirs.setup.direction;
                const Vec3 first =
                    theirs.flight.contacts.empty() ? theirs.flight.end() : theirs.flight.contacts[0].center;
                const Vec3 level = normalize_or(horizontal_part(first - from(i).from), {1, 0, 0});
                hints[i].insert(hints[i].end(), {way, level * length(horizontal_part(way)) + upward * way.y});
            }
        }
        parallel_each(best_.size(), [&](std::size_t i) {
            Landing other = hints[i].empty() ? Landing() : land_quickly(world_, from(i), errors_, hints[i]);
            is_new[i] = other.share > best_[i].share;
            if (is_new[i]) best_[i] = std::move(other);
        });
    }

    /// Returns the map with the rough throws of the best places.
    [[nodiscard]] ThrowMap so_far() const {
        ThrowMap map;
        for (const std::uint32_t district : districts_.of)
            map.shares.push_back(district == StandingRoom::none ? 0 : static_cast<float>(best_[district].share));
        std::vector<const Landing*> ranked;
        for (const Landing& landing : best_) ranked.push_back(&landing);
        const auto range_of = [&](const Landing* each) {
            return distance(each->setup.from - upward * room_.player().height, goal_.center);
        };
        std::ranges::stable_sort(ranked, {}, [&](const Landing* each) {
            return std::tuple(!each->arrives(), each->arrives() && range_of(each) < setup_.blast_radius, -each->share,
                              each->arrives() ? -range_of(each) : each->miss);
        });
        std::vector<Landing>& found = map.landings.found;
        for (const Landing* each : ranked) {
            const auto is_near = [&](const Landing& other) {
                return distance(other.setup.from, each->setup.from) < offered_apart * room_.player().height;
            };
            const bool is_wanted = found.empty() || (range_of(each) >= setup_.blast_radius && each->share > 0);
            if (each->arrives() && is_wanted && found.size() < max_offered && std::ranges::none_of(found, is_near))
                found.push_back(*each);
        }
        if (found.empty() && !ranked.empty() && ranked[0]->setup.goal) map.landings.nearest = *ranked[0];
        return map;
    }

private:
    [[nodiscard]] ThrowSetup from(std::size_t thrower) const {
        const StandingRoom::Spot& spot = room_.spots()[districts_.centers[thrower]];
        ThrowSetup setup = setup_;
        setup.from =
            eyes_of(in_posture(room_.player(), spot.is_low ? Posture::crouched : Posture::standing), spot.feet);
        return setup;
    }

    const World& world_;
    const StandingRoom& room_;
    const ThrowSetup& setup_;
    const SpreadOptions& errors_;
    Sphere goal_;
    /// A thrower stands at the centre of each district.
    StandingRoom::Districts districts_;
    std::vector<std::set<std::uint32_t>> neighbours_;
    std::vector<Landing> best_;
};

}  // namespace

Result<ThrowMap> land_from_anywhere(const World& world, const StandingRoom& room, const ThrowSetup& setup,
                                    const SpreadOptions& errors, const ObjectNames& names, Progress* progress,
                                    const std::function<void(const ThrowMap&)>& preview) {
    HITLAB_CHECK(validate(setup.options));
    if (!setup.goal || !is_finite(setup.goal->center)) return fail("the place to land at must be finite numbers");
    ThrowMapper mapper(world, room, setup, errors);
    const auto goes_on = [&](double done) {
        if (preview) preview(mapper.so_far());
        return keep_going(progress, done);
    };
    const std::vector<std::size_t> order = mapper.by_distance();
    for (std::size_t first = 0; first < order.size(); first += throwers_at_once) {
        parallel_each(std::min(throwers_at_once, order.size() - first),
                      [&](std::size_t i) { mapper.search(order[first + i]); });
        if (!goes_on(0.6 * static_cast<double>(first) / static_cast<double>(order.size()))) return fail("cancelled");
    }
    std::vector<std::uint8_t> is_new(order.size(), 1);
    for (int round = 0; round < handing_rounds; ++round) {
        mapper.hand_on(is_new);
        if (!goes_on(0.7)) return fail("cancelled");
    }

    // The places that are offered get the full search.
    ThrowMap map = mapper.so_far();
    if (map.landings.nearest) {
        HITLAB_TRY(thorough, land_at(world, map.landings.nearest->setup, errors, names));
        map.landings = std::move(thorough);
        return map;
    }
    for (Landing& offered : map.landings.found) {
        if (!keep_going(progress, 0.85)) return fail("cancelled");
        offered = try_landing(world, offered.setup, errors);
        const Result<Landings> thorough = land_at(world, offered.setup, errors, names);
        if (thorough && !thorough->found.empty() && thorough->found[0].share > offered.share)
            offered = thorough->found[0];
    }
    std::ranges::stable_sort(map.landings.found, std::greater(), &Landing::share);
    return map;
}

}  // namespace hitlab::ops
