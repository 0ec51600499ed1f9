#include "core/walk/leaps.hpp"

#include <set>

#include "core/base/parallel.hpp"
#include "core/base/profiler.hpp"

namespace hitlab {
namespace {

constexpr int fan_directions = 16;
/// Jumps are looked for down to this many heights of the player below their start. Beyond that, only as far out.
constexpr double deepest_jump = 4;
/// On open ground, jumps start from every so many cells.
constexpr int open_ground_stride = 3;
/// A jump aims this many cells beyond the edge of its floor, if it can.
constexpr int landing_margin = 3;
/// A line of the fan ends once this many of its floors were out of sight.
constexpr int max_hidden_floors = 3;
constexpr int max_failures = 2;
constexpr std::size_t trials_at_a_time = 128;
/// A jump first takes this share of its time to get above its target.
constexpr double unhurried = 0.85;
/// In radii.
constexpr double max_deflection = 0.125;
/// A walk out of a pit goes this many cells.
constexpr double escape_length = 3;

Vec2 fan_direction(int i, double phase) {
    const double angle = 2 * pi * (i + phase) / fan_directions;
    return {std::cos(angle), std::sin(angle)};
}

}  // namespace

LeapFinder::LeapFinder(Reach& reach, const CharacterController& controller, Progress* progress)
    : reach_(reach),
      jumper_(controller),
      walker_(controller.crouched()),
      progress_(progress),
      range_(range_of(controller.player())) {}

int LeapFinder::range_of(const PlayerCapsule& player) {
    const double range = player.speed * player.seconds_in_the_air(-deepest_jump * player.height);
    return static_cast<int>(std::min(range / player.radius, 400.0)) + 2;
}

LeapFinder::TrialKey LeapFinder::key_of_trial(std::uint32_t from, const Vec3& edge) const {
    const Vec3& feet = reach_.places_[from].stance.feet;
    const glm::ivec2 start = reach_.cell_of(feet) >> 2, end = reach_.cell_of(edge) >> 2;
    const auto storey = [&](const Vec3& point) {
        return static_cast<int>(std::floor((point.y - reach_.origin_.y) / reach_.cell_size_));
    };
    return {start.x, start.y, storey(feet), end.x, end.y, storey(edge)};
}

bool LeapFinder::is_worth_a_trial(std::uint32_t from, const Vec3& edge) const {
    const auto found = failures_.find(key_of_trial(from, edge));
    return found == failures_.end() || found->second < max_failures;
}

/// A jump needs a clear line from where the head is at its top, or at its start under a low ceiling.
bool LeapFinder::is_in_sight(const Vec3& feet, const Vec3& floor) const {
    const PlayerCapsule& player = jumper_.player();
    const auto is_clear = [&](const Vec3& from, const Vec3& to) {
        return !any_hit(jumper_.world(), Ray::between(from, to), 0, {player.layers, true});
    };
    const Vec3 start = player.center(feet), end = player.center(floor);
    Vec3 top = mix(start, end, 0.5);
    top.y = start.y + player.jump;
    return is_clear(start, end) || (is_clear(start, top) && is_clear(top, end)) ||
           (is_clear(start, {start.x, top.y, start.z}) && is_clear({start.x, top.y, start.z}, end));
}

void LeapFinder::propose_along(std::uint32_t from, const Vec2& direction, const Aim& aim,
                               std::vector<Proposal>& found) const {
    const PlayerCapsule& player = jumper_.player();
    const Reach::Place& place = reach_.places_[from];
    const Vec3& feet = place.stance.feet;
    const FloorMap& floors = *reach_.floors_;
    const glm::ivec2 first = reach_.cell_of(feet);
    const auto cell_at = [&](int cells) { return first + glm::ivec2(round(direction * static_cast<double>(cells))); };
    const double highest = place.stance.level + player.jump + (player.steps_up ? 0 : player.step);
    for (int cells = 1, hidden = 0; cells <= range_ && hidden < max_hidden_floors; ++cells) {
        for (const double height : floors.heights_in(cell_at(cells))) {
            if (height > highest) continue;
            const Vec3 edge = floors.point_in(cell_at(cells), height);
            const double range = player.speed * player.seconds_in_the_air(height - feet.y);
            const double needed = length(horizontal_part(edge - feet));
            if (needed > range + 2 * player.radius || !reach_.is_inside(edge) || !aim.wants(edge) ||
                !is_worth_a_trial(from, edge))
                continue;
            if (!is_in_sight(feet, edge)) {
                ++hidden;
                continue;
            }
            Vec3 target = edge;
            for (int more = 1; more <= landing_margin; ++more) {
                const std::span<const double> heights = floors.heights_in(cell_at(cells + more));
                const auto same = std::ranges::find_if(
                    heights, [&](double other) { return std::abs(other - target.y) < player.radius; });
                if (same == heights.end()) {
                    target = mix(edge, target, 0.5);
                    break;
                }
                target = floors.point_in(cell_at(cells + more), *same);
            }
            const double effort = std::max(needed / range, (height - feet.y) / player.jump);
            return found.push_back({from, edge, target, effort + (place.is_roomy ? 0 : place.is_firm ? 0.1 : 1)});
        }
    }
}

std::vector<LeapFinder::Proposal> LeapFinder::propose(std::span<const std::uint32_t> sources, const Aim& aim) {
    std::vector<glm::ivec2> cells;
    for (const std::uint32_t place : sources) cells.push_back(reach_.cell_of(reach_.places_[place].stance.feet));
    auto floors =
        std::make_shared<FloorMap>(reach_.floors_ ? *reach_.floors_ : FloorMap(reach_.origin_, reach_.cell_size_));
    floors->add_around(walker_, cells, range_);
    reach_.floors_ = std::move(floors);

    std::vector<std::vector<Proposal>> by_source(sources.size());
    parallel_for(sources.size(), 16, [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end && !(progress_ && progress_->cancelled()); ++i) {
            const bool can_stand = jumper_.player().crouch == 0 || jumper_.fits(reach_.places_[sources[i]].stance.feet);
            // Neighbours turn their fans against each other, so that a small floor far away is met by one of them.
            const double phase = ((cells[i].x + 2 * cells[i].y) & 3) / 4.0;
            for (int k = 0; can_stand && k < fan_directions; ++k)
                propose_along(sources[i], fan_direction(k, phase), aim, by_source[i]);
        }
    });
    std::vector<Proposal> all;
    for (const std::vector<Proposal>& some : by_source) all.insert(all.end(), some.begin(), some.end());
    std::ranges::stable_sort(all, {}, &Proposal::effort);
    return all;
}

std::optional<LeapFinder::Outcome> LeapFinder::attempt(const Proposal& proposal, const Aim& aim) const {
    const PlayerCapsule& player = jumper_.player();
    const CharacterPose& from = reach_.places_[proposal.from].stance;
    const Vec3 way = proposal.target - from.feet;
    const double slow = length(horizontal_part(way)) / (unhurried * player.seconds_in_the_air(way.y));
    for (const double speed : {std::clamp(slow, player.speed / 20, player.speed), player.speed}) {
        std::vector<Vec3> trail;
        const MoveResult result = jumper_.jump(from, proposal.target, speed, &trail);
        // A jump that ends far from its aim is luck, and so is one that scrapes through where it is pushed aside.
        const Vec3 aside = normalize_or(cross(way, upward), Vec3(0));
        const auto is_off_course = [&](const Vec3& feet) {
            return std::abs(dot(feet - from.feet, aside)) > max_deflection * player.radius;
        };
        if (!result.fell && (aim.may_scrape || std::ranges::none_of(trail, is_off_course)) &&
            reach_.is_inside(result.end.feet) && std::abs(result.end.feet.y - proposal.target.y) < player.height) {
            const Reach::Landing landing = reach_.landing_at(walker_, result.end);
            if (aim.accepts(landing)) return Outcome{{0, proposal.target, speed}, landing};
        }
        if (speed == player.speed) break;
    }
    return std::nullopt;
}

void LeapFinder::add(std::uint32_t from, Outcome outcome, const Aim& aim) {
    // An earlier jump of the same batch may have led there.
    if (outcome.landing.known == Reach::none)
        outcome.landing = reach_.landing_at(walker_, outcome.landing.place.stance);
    if (!aim.needs(from) || !aim.accepts(outcome.landing)) return;
    outcome.leap.to = reach_.arrive(outcome.landing, from);
    reach_.leaps_.emplace(from, outcome.leap);
    aim.after(from);
}

void LeapFinder::try_all(std::vector<Proposal> proposals, const Aim& aim, const std::function<bool()>& can_go_on) {
    while (!proposals.empty() && !(progress_ && progress_->cancelled()) && (!can_go_on || can_go_on())) {
        // One jump that succeeds makes those to the same floor needless, so a batch has one for each neighbourhood.
        std::vector<Proposal> batch;
        std::set<std::array<int, 3>> taken;
        std::erase_if(proposals, [&](const Proposal& proposal) {
            if (batch.size() == trials_at_a_time) return false;
            const TrialKey key = key_of_trial(proposal.from, proposal.edge);
            const std::array<int, 3> neighbourhood{key[3] >> 1, key[4] >> 1, key[5] >> 1};
            if (taken.contains(neighbourhood)) return false;
            if (aim.needs(proposal.from) && aim.wants(proposal.edge) &&
                is_worth_a_trial(proposal.from, proposal.edge)) {
                taken.insert(neighbourhood);
                batch.push_back(proposal);
            }
            return true;
        });
        std::vector<std::optional<Outcome>> outcomes(batch.size());
        parallel_each(batch.size(), [&](std::size_t i) { outcomes[i] = attempt(batch[i], aim); });
        for (std::size_t i = 0; i < batch.size(); ++i) {
            ++failures_[key_of_trial(batch[i].from, batch[i].edge)];
            if (const std::optional<Outcome>& outcome = outcomes[i]) add(batch[i].from, *outcome, aim);
        }
    }
}

void LeapFinder::jump_onward(const std::function<void()>& walk_on, const std::function<bool()>& can_go_on) {
    const ProfileScope scope("Look for jumps");
    const PlayerCapsule& player = jumper_.player();
    const double same_storey = std::min(player.step, player.radius) + player.radius / 2;
    const Aim aim{.wants =
                      [&](const Vec3& floor) {
                          return !reach_.place_near(floor, 0, same_storey) && !reach_.place_near(floor, 1, same_storey);
                      },
                  .accepts =
                      [&](const Reach::Landing& landing) {
                          return landing.known == Reach::none
                                     ? landing.place.is_firm &&
                                           !reach_.place_near(landing.place.stance.feet, 1, same_storey)
                                     : !reach_.places_[landing.known].is_reached;
                      },
                  .needs = [](std::uint32_t) { return true; },
                  .after = [&](std::uint32_t) { walk_on(); }};
    std::vector<std::uint32_t> sources = std::exchange(reach_.unjumped_, {});
    std::erase_if(sources, [&](std::uint32_t index) {
        const Reach::Place& place = reach_.places_[index];
        const auto is_open = [&](std::uint32_t next) {
            return next < Reach::untried && reach_.places_[next].is_roomy &&
                   std::abs(reach_.places_[next].stance.feet.y - place.stance.feet.y) < player.radius;
        };
        return reach_.cell_of(place.stance.feet) % open_ground_stride != glm::ivec2(0) &&
               std::ranges::all_of(place.next, is_open);
    });
    // A line of the fan stops at its first floor, so it is followed again once that is settled.
    while (!sources.empty() && (!can_go_on || can_go_on())) {
        const std::vector<Proposal> proposals = propose(sources, aim);
        try_all(proposals, aim, can_go_on);
        sources.clear();
        for (const Proposal& proposal : proposals) sources.push_back(proposal.from);
        std::ranges::sort(sources);
        sources.erase(std::ranges::unique(sources).begin(), sources.end());
    }
}

std::vector<std::uint32_t> LeapFinder::places_that(const std::function<bool(std::uint32_t)>& is_meant) const {
    std::vector<std::uint32_t> places;
    for (std::uint32_t place = 0; place < reach_.places_.size(); ++place) {
        if (reach_.places_[place].is_reached && is_meant(place)) places.push_back(place);
    }
    return places;
}

/// The grid's eight directions may miss a way out between rocks.
void LeapFinder::walk_back(const Aim& aim) {
    const std::vector<std::uint32_t> sources =
        places_that([&](std::uint32_t place) { return aim.needs(place) && !reach_.places_[place].is_roomy; });
    std::vector<std::optional<Outcome>> outcomes(sources.size());
    parallel_each(sources.size(), [&](std::size_t i) {
        const CharacterPose& from = reach_.places_[sources[i]].stance;
        for (int k = 0; k < fan_directions && !outcomes[i]; ++k) {
            const Vec2 direction = fan_direction(k, 0.5);
            const Vec3 target = from.feet + Vec3(direction.x, 0, direction.y) * (escape_length * reach_.cell_size_);
            const std::optional<std::uint32_t> there = reach_.place_near(target, 1, walker_.player().height / 2);
            if (!there || !reach_.places_[*there].returns) continue;
            const MoveResult result = walker_.travel(from, target);
            const Reach::Landing landing = result.fell ? Reach::Landing() : reach_.landing_at(walker_, result.end);
            if (aim.accepts(landing)) outcomes[i] = Outcome{{0, target}, landing};
        }
    });
    for (std::size_t i = 0; i < sources.size(); ++i) {
        if (const std::optional<Outcome>& outcome = outcomes[i]) add(sources[i], *outcome, aim);
    }
}

void LeapFinder::find_ways_back(const std::function<void(std::uint32_t)>& spread_from) {
    const auto returns = [&](std::uint32_t place) { return place != Reach::none && reach_.places_[place].returns; };
    const Aim aim{.wants =
                      [&](const Vec3& floor) {
                          return returns(reach_.place_near(floor, 0, reach_.cell_size_).value_or(Reach::none));
                      },
                  .accepts = [&](const Reach::Landing& landing) { return returns(landing.known); },
                  .needs = [&](std::uint32_t place) { return !returns(place); },
                  .after = spread_from,
                  .may_scrape = true};
    for (bool has_changed = true; has_changed && !(progress_ && progress_->cancelled());) {
        const std::size_t leaps = reach_.leaps_.size();
        walk_back(aim);
        has_changed = reach_.leaps_.size() > leaps;
        if (jumper_.player().jump == 0) continue;
        const std::vector<Proposal> proposals = propose(places_that(aim.needs), aim);
        try_all(proposals, aim, {});
        has_changed |= !proposals.empty();
    }
}

}  // namespace hitlab
