#include "core/walk/standing_room.hpp"

#include "core/base/parallel.hpp"

namespace hitlab {
namespace {

/// Interleaves the bits of a cell's coordinates, so that cells that are close in the order are close on the ground.
std::uint64_t morton_code(const glm::ivec2& cell) {
    std::uint64_t code = 0;
    for (unsigned bit = 0; bit < 32; ++bit) {
        for (const int axis : {0, 1})
            code |= std::uint64_t{static_cast<std::uint32_t>(cell[axis]) >> bit & 1} << (2 * bit + axis);
    }
    return code;
}

}  // namespace

Result<StandingRoom> StandingRoom::from(const CharacterController& controller, const CharacterPose& start,
                                        const Aabb& region, Progress* progress) {
    HITLAB_TRY(reach, Reach::from(controller, start, progress, region));
    return StandingRoom(controller, std::move(reach));
}

StandingRoom::StandingRoom(const CharacterController& controller, Reach reach)
    : player_(controller.player()), reach_(std::move(reach)), spot_of_(reach_.places().size(), none) {
    // Storeys are kept apart within each square of 16 by 16 cells.
    std::vector<std::tuple<std::uint64_t, double, std::uint64_t, std::uint32_t>> order;
    for (std::uint32_t place = 0; place < reach_.places().size(); ++place) {
        const Vec3& feet = reach_.places()[place].stance.feet;
        const std::uint64_t code = morton_code(reach_.cell_of(feet));
        if (reach_.places()[place].is_reached)
            order.emplace_back(code >> 8, std::floor(feet.y / player_.height), code, place);
    }
    std::ranges::sort(order);
    for (const auto& [square, storey, code, place] : order) {
        spot_of_[place] = static_cast<std::uint32_t>(spots_.size());
        spots_.push_back({reach_.places()[place].stance.feet, place});
    }
    if (player_.crouch > 0)
        parallel_each(spots_.size(), [&](std::size_t i) { spots_[i].is_low = !controller.fits(spots_[i].feet); });
}

std::optional<std::uint32_t> StandingRoom::spot_at(const Vec3& feet) const {
    const std::optional<std::uint32_t> place = reach_.place_near(feet, 1, player_.radius + player_.step);
    return place ? std::optional(spot_of_[*place]) : std::nullopt;
}

void StandingRoom::for_each_neighbour(std::uint32_t spot, const std::function<void(std::uint32_t)>& visit) const {
    reach_.for_each_next(spots_[spot].place, [&](std::uint32_t place, bool is_leap) {
        const std::uint32_t next = spot_of_[place];
        if (!is_leap && next != none && std::abs(spots_[next].feet.y - spots_[spot].feet.y) < player_.height / 2)
            visit(next);
    });
}

StandingRoom::Districts StandingRoom::districts_of_radius(double radius, const std::vector<bool>& is_wanted) const {
    Districts all{{}, std::vector(spots_.size(), none)};
    std::vector<double> away(spots_.size(), radius);
    std::vector<std::uint32_t> open;
    // Centres are first taken from the open floor, and only then from beside walls.
    for (const auto suits : {&Reach::Place::is_roomy, &Reach::Place::is_firm}) {
        for (std::uint32_t center = 0; center < spots_.size(); ++center) {
            if (!is_wanted[center] || all.of[center] != none || !(reach_.places()[spots_[center].place].*suits))
                continue;
            const auto claim = [&](std::uint32_t spot) {
                const double from_center = distance(spots_[spot].feet, spots_[center].feet);
                if (!is_wanted[spot] || from_center >= away[spot]) return;
                away[spot] = from_center;
                all.of[spot] = static_cast<std::uint32_t>(all.centers.size());
                open.push_back(spot);
            };
            for (claim(center); !open.empty();) {
                const std::uint32_t spot = open.back();
                open.pop_back();
                for_each_neighbour(spot, claim);
            }
            all.centers.push_back(center);
        }
    }
    return all;
}

StandingRoom::Districts StandingRoom::districts(std::size_t count,
                                                const std::function<bool(const Spot&)>& is_wanted) const {
    std::vector<bool> wanted;
    std::ranges::transform(spots_, std::back_inserter(wanted), is_wanted);
    const double area = area_of(std::ranges::count(wanted, true));
    double radius = std::max(std::sqrt(area / static_cast<double>(count)), 2.5 * reach_.cell_size());
    // Walls and ledges cut districts short, so that there are more than the area says.
    for (int round = 0;; ++round, radius *= 1.2) {
        Districts found = districts_of_radius(radius, wanted);
        if (found.centers.size() <= count || round == 4) return found;
    }
}

}  // namespace hitlab
