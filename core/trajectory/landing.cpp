#include "core/trajectory/landing.hpp"

#include "core/base/parallel.hpp"

namespace hitlab {
namespace {

/// The throws of one setup, by their yaw from the target and their pitch, in radians.
class ThrowsToward {
public:
    ThrowsToward(const World& world, const ThrowSetup& setup, const Vec3& target)
        : world_(world), setup_(setup), target_(target), up_(normalize_or(-setup.options.gravity, upward)) {
        const Vec3 offset = target - setup.from;
        ahead_ = normalize_or(offset - up_ * dot(offset, up_), basis_around(up_)[0]);
    }

    [[nodiscard]] Landing at(const Vec2& angles) const {
        const Vec3 level = ahead_ * std::cos(angles.x) + cross(up_, ahead_) * std::sin(angles.x);
        Landing landing{level * std::cos(angles.y) + up_ * std::sin(angles.y)};
        Result<Flight> flight =
            fly(world_, setup_.from, landing.direction * setup_.speed + setup_.carried, setup_.options);
        if (!flight) return landing;
        landing.flight = *std::move(flight);
        landing.miss = distance(landing.flight.end(), target_);
        landing.arrives = landing.miss <= std::max(2 * setup_.options.radius, 0.02 * distance(setup_.from, target_));
        return landing;
    }

    /// Moves the angles downhill by a compass search.
    [[nodiscard]] Vec2 refined(Vec2 angles, double step) const {
        constexpr int rounds = 14;
        double miss = at(angles).miss;
        for (int round = 0; round < rounds && miss > setup_.options.radius / 10; ++round) {
            const Vec2 start = angles;
            for (const Vec2& offset : {Vec2(0, step), Vec2(0, -step), Vec2(step, 0), Vec2(-step, 0)}) {
                if (const double other = at(start + offset).miss; other < miss)
                    std::tie(angles, miss) = std::pair(start + offset, other);
            }
            if (angles == start) step /= 2.5;
        }
        return angles;
    }

    /// Returns the summed miss of throws that are off by about as much as a player's.
    [[nodiscard]] double sensitivity(const Vec2& angles) const {
        const double error = glm::radians(SpreadOptions().degrees);
        double sum = 0;
        for (const Vec2& offset : {Vec2(0, error), Vec2(0, -error), Vec2(error, 0), Vec2(-error, 0)})
            sum += at(angles + offset).miss;
        return sum;
    }

private:
    const World& world_;
    const ThrowSetup& setup_;
    Vec3 target_, up_, ahead_{0};
};

}  // namespace

Result<Landing> land_at(const World& world, const ThrowSetup& setup, const Vec3& target) {
    HITLAB_CHECK(fly(world, setup.from, setup.velocity(), setup.options));
    constexpr std::size_t pitches = 90, max_refined = 8;
    constexpr double step = pi / pitches;
    const ThrowsToward throws(world, setup, target);
    const auto angles_of = [&](std::size_t i) { return Vec2(0, (static_cast<double>(i) + 0.5) * step - pi / 2); };
    std::vector<double> misses(pitches);
    parallel_each(pitches, [&](std::size_t i) { misses[i] = throws.at(angles_of(i)).miss; });

    std::vector<std::size_t> dips;
    for (std::size_t i = 0; i < pitches; ++i) {
        if ((i == 0 || misses[i] <= misses[i - 1]) && (i + 1 == pitches || misses[i] <= misses[i + 1]))
            dips.push_back(i);
    }
    std::ranges::stable_sort(dips, {}, [&](std::size_t i) { return misses[i]; });
    dips.resize(std::min(dips.size(), max_refined));

    struct Candidate {
        Landing landing;
        double fault = 0;
    };
    std::vector<Candidate> candidates(dips.size());
    parallel_each(dips.size(), [&](std::size_t i) {
        const Vec2 angles = throws.refined(angles_of(dips[i]), step / 2);
        const Landing landing = throws.at(angles);
        candidates[i] = {landing, landing.arrives ? throws.sensitivity(angles) : landing.miss};
    });
    return std::ranges::min(candidates, {},
                            [](const Candidate& each) { return std::pair(!each.landing.arrives, each.fault); })
        .landing;
}

}  // namespace hitlab
