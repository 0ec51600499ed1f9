#pragma once

#include "core/robot/robot.hpp"
#include "core/robot/touch.hpp"

namespace hitlab {

struct LinkPair {
    int first = 0, second = 0;  ///< The lower index comes first.

    auto operator<=>(const LinkPair&) const = default;
};

/// A robot's links as their colliders have them, and as they really are.
class LinkShapes {
public:
    /// `robot` must outlive it.
    LinkShapes(const Robot& robot, const LinkColliders& colliders);

    [[nodiscard]] const Robot& robot() const { return robot_; }
    /// Null if the link has none.
    [[nodiscard]] const Touchable* collider(int link) const { return colliders_[link].get(); }
    /// Its visuals, or else its collider.
    [[nodiscard]] const Touchable* real(int link) const { return reals_[link].get(); }
    /// Of the links that have any shape.
    [[nodiscard]] std::vector<LinkPair> pairs() const;
    [[nodiscard]] bool are_adjacent(const LinkPair& pair) const;

    // `places` are from Robot::places(). A link without a collider touches nothing by it.
    [[nodiscard]] bool colliders_touch(const LinkPair& pair, std::span<const Affine> places) const;
    [[nodiscard]] std::optional<Vec3> where_colliders_touch(const LinkPair& pair, std::span<const Affine> places) const;
    [[nodiscard]] double collider_clearance(const LinkPair& pair, std::span<const Affine> places, double limit) const;
    [[nodiscard]] bool really_within(const LinkPair& pair, std::span<const Affine> places, double gap) const;
    [[nodiscard]] std::optional<Vec3> where_really_touch(const LinkPair& pair, std::span<const Affine> places) const;
    [[nodiscard]] double real_clearance(const LinkPair& pair, std::span<const Affine> places, double limit) const;
    /// A quick test, by a ball round each. False if neither their colliders nor they come within `gap`.
    [[nodiscard]] bool may_meet(const LinkPair& pair, std::span<const Affine> places, double gap) const;

private:
    /// A point of one link, if that lies deep in the other, where their surfaces need not meet.
    [[nodiscard]] std::optional<Vec3> buried_point(const LinkPair& pair, std::span<const Affine> places) const;

    const Robot& robot_;
    std::vector<std::shared_ptr<const Touchable>> colliders_, reals_;
    std::vector<Sphere> balls_;
    /// Each link's farthest point along each axis, both ways.
    std::vector<std::array<Vec3, 6>> tips_;
};

}  // namespace hitlab
