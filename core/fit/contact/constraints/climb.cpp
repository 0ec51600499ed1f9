#include "core/fit/contact/constraints/climb.hpp"

#include "core/fit/common/distance.hpp"

namespace hitlab::contact {
namespace {

// These are in the player's radii.
constexpr double probe_spacing = 0.125;
constexpr double min_tread = 0.45;
/// A way up that was built as one has at least such treads, and such a width.
constexpr double built_tread = 0.65;
constexpr double half_width = 0.9;
/// Level ground needs no probes.
constexpr double least_rise = 0.01;

}  // namespace

Climb::Climb(const CharacterController& walker, const Reach& reach, bool needs_width)
    : reach_(reach), needs_width_(needs_width), footholds_(reach.places().size()) {
    const PlayerCapsule& player = walker.player();
    const CharacterPose& start = reach.places()[0].stance;
    footholds_[0] = {0, start.ground.object, start.feet.y, player.radius, start.feet.y};
    std::vector<std::uint32_t> queue{0};
    for (std::size_t next = 0; next < queue.size(); ++next) {
        const std::uint32_t from = queue[next];
        const Vec3 middle = reach.cell_middle(reach.places()[from].stance.feet);
        for (const Vec3& step : {Vec3(1, 0, 0), Vec3(0, 0, 1), Vec3(-1, 0, 0), Vec3(0, 0, -1), Vec3(1, 0, 1),
                                 Vec3(-1, 0, 1), Vec3(-1, 0, -1), Vec3(1, 0, -1)}) {
            const auto to = reach.place_near(middle + step * reach.cell_size(), 0, player.height / 2);
            if (!to || footholds_[*to]) continue;
            footholds_[*to] = stride(walker, from, *to);
            if (footholds_[*to]) queue.push_back(*to);
        }
    }
}

std::optional<Climb::Foothold> Climb::stride(const CharacterController& walker, std::uint32_t from,
                                             std::uint32_t to) const {
    const PlayerCapsule& player = walker.player();
    const CharacterPose &start = reach_.places()[from].stance, &end = reach_.places()[to].stance;
    Foothold now = footholds_[from].value();
    now.from = from;
    const double rise = std::max(std::abs(end.feet.y - now.height), std::abs(end.feet.y - now.secure));
    if (rise < least_rise * player.radius && end.ground.object == now.object) return now;

    const auto ground_under = [&](const Vec3& feet) {
        return raycast(walker.world(), {player.center(feet), -upward, player.height}, two_sided);
    };
    const Vec3 across = horizontal_part(end.feet - start.feet);
    const int probes = 1 + static_cast<int>(length(across) / (probe_spacing * player.radius));
    const double spacing = length(across) / probes;
    for (int i = 1; i <= probes; ++i) {
        const std::optional<Hit> ground = ground_under(mix(start.feet, end.feet, 1.0 * i / probes));
        if (!ground) continue;
        if (ground->point.y > now.secure + player.step + least_rise * player.radius) return std::nullopt;
        const bool goes_on = std::abs(ground->point.y - now.height) < 2 * spacing;
        now.run = !walker.is_walkable(ground->normal) ? 0 : spacing + (goes_on ? now.run : 0);
        now.height = ground->point.y;
        now.object = ground->object;
        if (now.run >= (needs_width_ ? built_tread : min_tread) * player.radius) now.secure = now.height;
    }
    now.secure = std::min(now.secure, std::max(now.height, end.feet.y));
    const Vec3 aside = normalize_or(cross(across, upward), Vec3(0)) * (half_width * player.radius);
    const auto has_ground = [&](const Vec3& feet) {
        const std::optional<Hit> ground = ground_under(feet);
        return ground && ground->point.y >= now.height - player.step / 2;
    };
    const bool is_higher = now.height > footholds_[from]->height + least_rise * player.radius;
    if (needs_width_ && is_higher && !(has_ground(end.feet + aside) && has_ground(end.feet - aside)))
        return std::nullopt;
    return now;
}

bool Climb::stands_on(std::uint32_t place, ObjectId object) const {
    const std::optional<Foothold>& foothold = footholds_[place];
    return foothold && foothold->object == object && foothold->run > 0;
}

std::vector<Vec3> Climb::path_to(std::uint32_t place) const {
    std::vector<Vec3> path{reach_.places()[place].stance.feet};
    for (; place != 0; place = footholds_[place].value().from)
        path.push_back(reach_.places()[footholds_[place].value().from].stance.feet);
    std::ranges::reverse(path);
    return path;
}

}  // namespace hitlab::contact
