#include "core/robot/link_shapes.hpp"

#include <cassert>

#include "core/fit/common/inside.hpp"

namespace hitlab {
namespace {

std::array<Vec3, 6> tips_of(const Shape& shape) {
    std::array<Vec3, 6> tips{};
    for (int side = 0; side < 6; ++side) tips[side] = support(shape, Mat3(side % 2 ? 1 : -1)[side / 2]);
    return tips;
}

}  // namespace

LinkShapes::LinkShapes(const Robot& robot, const LinkColliders& colliders) : robot_(robot) {
    assert(colliders.size() == robot.links.size());
    for (std::size_t i = 0; i < colliders.size(); ++i) {
        const ColliderPtr& visual = robot.links[i].visual;
        colliders_.push_back(colliders[i] ? std::make_shared<Touchable>(colliders[i]) : nullptr);
        reals_.push_back(visual ? std::make_shared<Touchable>(visual) : colliders_.back());
        Aabb box;
        for (const ColliderPtr& shape : {colliders[i], visual}) {
            if (shape) box.grow(shape->bounds());
        }
        balls_.push_back({box.center(), box.diagonal() / 2});
        tips_.push_back(reals_.back() ? tips_of(reals_.back()->collider().parts().at(0)) : std::array<Vec3, 6>{});
    }
}

std::vector<LinkPair> LinkShapes::pairs() const {
    std::vector<LinkPair> all;
    for (int first = 0; first < robot_.link_count(); ++first) {
        for (int second = first + 1; real(first) && second < robot_.link_count(); ++second) {
            if (real(second)) all.push_back({first, second});
        }
    }
    return all;
}

bool LinkShapes::are_adjacent(const LinkPair& pair) const {
    assert(pair.first < pair.second);
    int above = robot_.parent_of(pair.second);
    while (above > pair.first && !real(above)) above = robot_.parent_of(above);
    return above == pair.first;
}

bool LinkShapes::colliders_touch(const LinkPair& pair, std::span<const Affine> places) const {
    const auto [a, b] = pair;
    return collider(a) && collider(b) && are_within({*collider(a), places[a]}, {*collider(b), places[b]}, 0);
}

std::optional<Vec3> LinkShapes::where_colliders_touch(const LinkPair& pair, std::span<const Affine> places) const {
    const auto [a, b] = pair;
    if (!collider(a) || !collider(b)) return std::nullopt;
    return touching_place({*collider(a), places[a]}, {*collider(b), places[b]});
}

double LinkShapes::collider_clearance(const LinkPair& pair, std::span<const Affine> places, double limit) const {
    const auto [a, b] = pair;
    return collider(a) && collider(b) ? clearance({*collider(a), places[a]}, {*collider(b), places[b]}, limit) : limit;
}

bool LinkShapes::really_within(const LinkPair& pair, std::span<const Affine> places, double gap) const {
    assert(real(pair.first) && real(pair.second));
    const auto [a, b] = pair;
    return are_within({*real(a), places[a]}, {*real(b), places[b]}, gap) || buried_point(pair, places);
}

std::optional<Vec3> LinkShapes::where_really_touch(const LinkPair& pair, std::span<const Affine> places) const {
    const auto [a, b] = pair;
    const std::optional<Vec3> place = touching_place({*real(a), places[a]}, {*real(b), places[b]});
    return place ? place : buried_point(pair, places);
}

double LinkShapes::real_clearance(const LinkPair& pair, std::span<const Affine> places, double limit) const {
    const auto [a, b] = pair;
    return buried_point(pair, places) ? 0 : clearance({*real(a), places[a]}, {*real(b), places[b]}, limit);
}

std::optional<Vec3> LinkShapes::buried_point(const LinkPair& pair, std::span<const Affine> places) const {
    for (const auto& [inner, outer] : {pair, LinkPair{pair.second, pair.first}}) {
        const Affine into_outer = places[outer].inverse() * places[inner];
        const Touchable& around = *real(outer);
        const auto is_in_bounds = [&](const Vec3& tip) {
            return around.collider().bounds().overlaps({into_outer(tip), into_outer(tip)});
        };
        const auto is_inside = [&](const Vec3& tip) { return is_enclosed(around.world(), into_outer(tip)); };
        if (std::ranges::all_of(tips_[inner], is_in_bounds) && std::ranges::all_of(tips_[inner], is_inside))
            return places[inner](tips_[inner][0]);
    }
    return std::nullopt;
}

bool LinkShapes::may_meet(const LinkPair& pair, std::span<const Affine> places, double gap) const {
    const auto [a, b] = pair;
    const double reach = (balls_[a].radius + balls_[b].radius + gap) * robot_.tree.asked.scale;
    return length_squared(places[a](balls_[a].center) - places[b](balls_[b].center)) <= square(reach);
}

}  // namespace hitlab
