#include "core/fit/contact/constraints/landings.hpp"

namespace hitlab::contact {
namespace {

// These are in metres.
constexpr double landing_tolerance = 0.008;
constexpr double landing_spacing = 0.06;
constexpr double max_landing_samples = 4000;
// These are the smallest areas, in squared radii of the player, without what is within the gap of something higher.
constexpr double min_reached_area = 1.5;
constexpr double min_roofed_area = 10;
/// A roof is at least this share of the player's height above its floor.
constexpr double min_headroom = 0.75;

}  // namespace

Landings::Landings(const DistanceTarget& model, const Mesh& mesh, const Air& air, const Passage& passage, double gap,
                   const PlayerCapsule* player) {
    if (!player) return;
    if (passage.leads_up()) summit_ = mesh.bounds().max.y;
    Mesh level{mesh.vertices, {}};
    for (std::size_t i = 0; i < mesh.triangles.size(); ++i) {
        if (std::abs(normalize(area_normal(mesh.corners(i))).y) >= level_normal)
            level.triangles.push_back(mesh.triangles[i]);
    }
    const double area = level.area();
    if (area < min_reached_area * square(player->radius)) return;
    const double count = std::min(area / square(landing_spacing), max_landing_samples);

    // Each point comes with its share of the area that a landing needs.
    std::vector<std::pair<Vec3, double>> found;
    for (const SurfaceSample& at : sample_surface(level, static_cast<std::size_t>(count))) {
        const Vec3 above = at.point + upward * (gap + landing_tolerance);
        if (closest_point(model.world(), above, gap)) continue;
        const std::optional<Hit> roof = raycast(model.world(), {above, upward}, two_sided);
        const bool is_roofed = roof && roof->point.y - at.point.y >= min_headroom * player->height;
        const double needed = passage.leads_to(at.point) ? min_reached_area : is_roofed ? min_roofed_area : infinity;
        if (needed < infinity && air.has_ball_at(above))
            found.emplace_back(at.point, area / count / (needed * square(player->radius)));
    }
    std::ranges::stable_sort(found, {}, [](const auto& entry) { return entry.first.y; });
    for (auto first = found.begin(), last = first; first != found.end(); first = last) {
        double share = 0;
        for (; last != found.end() && last->first.y <= first->first.y + landing_tolerance / 2; ++last)
            share += last->second;
        if (share >= 1)
            std::transform(first, last, std::back_inserter(points_), [](const auto& entry) { return entry.first; });
    }
}

void Landings::add_witnesses(std::vector<Witness>& witnesses) const {
    add_witnesses_over(points_, 2 * landing_tolerance, witnesses);
}

std::optional<Fault> Landings::fault_of(const Offer& offer) const {
    return fault_unless(bounds(offer.part).max.y <= summit_ + landing_tolerance &&
                        offer.carries(points_, 2 * landing_tolerance));
}

}  // namespace hitlab::contact
