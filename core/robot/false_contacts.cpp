#include "core/robot/false_contacts.hpp"

#include <cassert>

#include "core/query/query.hpp"

namespace hitlab {
namespace {

/// Sampling misses the very worst pose, so sampled poses are held to this share of the gap.
constexpr double sampled_gap_share = 0.85;
/// Links that are closer than this share of the gap at rest would need too many parts to keep apart.
constexpr double resting_gap_share = 0.25;

}  // namespace

std::vector<int> bulging_links(const LinkShapes& shapes, std::vector<LinkPair> pairs, std::span<const double> gaps,
                               int poses, Progress* progress) {
    assert(gaps.size() == shapes.robot().links.size());
    std::erase_if(pairs, [&](const LinkPair& pair) { return shapes.are_adjacent(pair); });
    std::vector<std::array<bool, 2>> is_to_blame(pairs.size());
    const auto try_pair = [&](std::size_t index, int pose, std::span<const Affine> places) {
        const LinkPair& pair = pairs[index];
        if (!shapes.may_meet(pair, places, 0) || !shapes.colliders_touch(pair, places)) return;
        const double gap = std::max(gaps[pair.first], gaps[pair.second]);
        if (shapes.really_within(pair, places, gap * (pose == 0 ? resting_gap_share : sampled_gap_share))) return;
        const Vec3 contact = shapes.where_colliders_touch(pair, places).value();
        const auto bulge_of = [&](int link) {
            return closest_point(shapes.real(link)->world(), places[link].inverse()(contact))->distance;
        };
        is_to_blame[index][bulge_of(pair.first) < bulge_of(pair.second) ? 1 : 0] = true;
    };
    for_each_pose(shapes.robot(), poses, pairs.size(), progress, try_pair);

    std::vector<int> links;
    for (std::size_t i = 0; i < pairs.size(); ++i) {
        if (is_to_blame[i][0]) links.push_back(pairs[i].first);
        if (is_to_blame[i][1]) links.push_back(pairs[i].second);
    }
    return links;
}

}  // namespace hitlab
