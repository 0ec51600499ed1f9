#include "core/walk/way.hpp"

#include "core/base/parallel.hpp"
#include "core/geometry/polyline.hpp"

namespace hitlab {
namespace {

// These are in radii.
constexpr double arrival_tolerance = 0.06;
constexpr double path_tolerance = 0.01;
/// Ways are cut into legs of this many places, so that those with a common beginning share them.
constexpr std::size_t leg_length = 48;

class WayReplay {
public:
    WayReplay(const CharacterController& controller, const Reach& reach, std::span<const std::uint32_t> places,
              const CharacterPose* last)
        : jumper_(controller), walker_(controller.crouched()), reach_(reach), places_(places), last_(last) {}

    std::optional<Way> run() {
        way_.path = {stance(0).feet};
        for (std::size_t at = 0; at + 1 < size();) {
            std::vector<Vec3> trail;
            const std::size_t next = pull_string(at, trail);
            if (next > at) way_.add_trail(trail, path_tolerance * radius());
            if (next == at && !repeat_move(at)) return std::nullopt;
            at = std::max(next, at + 1);
        }
        return std::move(way_);
    }

private:
    [[nodiscard]] double radius() const { return walker_.player().radius; }
    [[nodiscard]] std::size_t size() const { return places_.size() + (last_ ? 1 : 0); }
    [[nodiscard]] const CharacterPose& stance(std::size_t at) const {
        return at < places_.size() ? reach_.places()[places_[at]].stance : *last_;
    }
    [[nodiscard]] bool arrives(const MoveResult& move, std::size_t at) const {
        return !move.fell && distance(move.end.feet, stance(at).feet) < arrival_tolerance * radius();
    }

    /// A short cut is straight, and neither hangs on an edge nor drops.
    [[nodiscard]] std::optional<std::vector<Vec3>> short_cut(std::size_t from, std::size_t to) const {
        std::vector<Vec3> trail{stance(from).feet};
        if (!arrives(walker_.travel(stance(from), stance(to).feet, LedgeMode::hover, &trail), to)) return std::nullopt;
        double walked = 0;
        for (std::size_t i = 1; i < trail.size(); ++i) {
            walked += length(horizontal_part(trail[i] - trail[i - 1]));
            if (i + 1 < trail.size() && !walker_.has_ground_under(trail[i])) return std::nullopt;
        }
        if (walked > length(horizontal_part(stance(to).feet - trail[0])) + 0.05 * radius()) return std::nullopt;
        trail.push_back(stance(to).feet);
        return trail;
    }

    /// Returns the farthest place to which there is a short cut, by an exponential search and then bisection.
    std::size_t pull_string(std::size_t at, std::vector<Vec3>& trail) const {
        std::size_t good = at, bad = size();
        for (std::size_t leap = 1; good + 1 < bad; leap *= 4) {
            const std::size_t place = bad == size() ? std::min(good + leap, bad - 1) : (good + bad) / 2;
            std::optional<std::vector<Vec3>> cut = short_cut(at, place);
            (cut ? good : bad) = place;
            if (cut) trail = *std::move(cut);
        }
        return good;
    }

    bool repeat_move(std::size_t at) {
        const Leap move =
            at + 1 < places_.size() ? reach_.move_between(places_[at], places_[at + 1]) : Leap{0, last_->feet};
        std::vector<Vec3> trail{stance(at).feet};
        const MoveResult result = move.speed > 0 ? jumper_.jump(stance(at), move.target, move.speed, &trail)
                                                 : walker_.travel(stance(at), move.target, LedgeMode::fall, &trail);
        if (result.fell) return false;
        const std::size_t take_off = way_.path.size() - 1;
        way_.add_trail(trail, path_tolerance * radius());
        if (move.speed > 0) way_.jumps.push_back({take_off, way_.path.size() - 1, move.target, move.speed});
        trail = {result.end.feet};
        if (!arrives(result, at + 1) &&
            !arrives(walker_.travel(result.end, stance(at + 1).feet, LedgeMode::fall, &trail), at + 1))
            return false;
        trail.push_back(stance(at + 1).feet);
        way_.add_trail(trail, path_tolerance * radius());
        return true;
    }

    const CharacterController& jumper_;
    CharacterController walker_;
    const Reach& reach_;
    std::span<const std::uint32_t> places_;
    const CharacterPose* last_;
    Way way_;
};

}  // namespace

double Way::length() const {
    double sum = 0;
    for (std::size_t i = 1; i < path.size(); ++i) sum += distance(path[i - 1], path[i]);
    return sum;
}

Vec3 Way::point_at(double distance) const {
    assert(!path.empty() && distance >= 0);
    for (std::size_t i = 1; i < path.size(); ++i) {
        const double piece = glm::distance(path[i - 1], path[i]);
        if (distance < piece) return mix(path[i - 1], path[i], distance / piece);
        distance -= piece;
    }
    return path.back();
}

void Way::append(const Way& next) {
    if (next.path.empty()) return;
    if (!path.empty()) path.pop_back();
    for (const Jump& jump : next.jumps)
        jumps.push_back({jump.from + path.size(), jump.to + path.size(), jump.target, jump.speed});
    path.insert(path.end(), next.path.begin(), next.path.end());
}

void Way::add_trail(std::span<const Vec3> trail, double tolerance) {
    if (path.empty()) path.push_back(trail.front());
    append_simplified(trail, tolerance, path);
    if (path.back() == path[path.size() - 2]) path.pop_back();
}

std::optional<Way> replay(const CharacterController& controller, const Reach& reach,
                          std::span<const std::uint32_t> places, const CharacterPose* last) {
    assert(!places.empty());
    return WayReplay(controller, reach, places, last).run();
}

std::vector<std::optional<Way>> replay_to_each(const CharacterController& controller, const Reach& reach,
                                               std::span<const std::uint32_t> places) {
    std::vector<std::vector<std::uint32_t>> legs;
    std::map<std::uint32_t, std::size_t> leg_to;
    std::vector<std::vector<std::size_t>> legs_of(places.size());
    for (std::size_t i = 0; i < places.size(); ++i) {
        const std::vector<std::uint32_t> path = reach.path_to(places[i]);
        for (std::size_t first = 0; first == 0 || first + 1 < path.size(); first += leg_length) {
            const std::span leg = std::span(path).subspan(first, std::min(leg_length + 1, path.size() - first));
            const auto [known, is_new] = leg_to.try_emplace(leg.back(), legs.size());
            if (is_new) legs.emplace_back(leg.begin(), leg.end());
            legs_of[i].push_back(known->second);
        }
    }
    std::vector<std::optional<Way>> replayed(legs.size());
    parallel_each(legs.size(), [&](std::size_t i) { replayed[i] = replay(controller, reach, legs[i]); });
    const auto joined = [&](std::span<const std::size_t> some) -> std::optional<Way> {
        Way way;
        for (const std::size_t index : some) {
            const std::optional<Way>& leg = replayed[index];
            if (!leg) return std::nullopt;
            way.append(*leg);
        }
        return way;
    };
    std::vector<std::optional<Way>> ways;
    std::ranges::transform(legs_of, std::back_inserter(ways), joined);
    return ways;
}

}  // namespace hitlab
