#pragma once

#include "core/geometry/convex.hpp"
#include "core/query/world.hpp"
#include "core/robot/robot.hpp"

namespace hitlab {

// Distance and overlap queries between two whole colliders. Either may have solid parts, meshes, or both.

/// Returns a solid under an isometry. A hull must outlive the result.
Convex convex_of(const Shape& solid, const Affine& place);

/// A collider prepared for queries against another.
class Touchable {
public:
    explicit Touchable(const ColliderPtr& collider);

    [[nodiscard]] const Collider& collider() const { return *collider_; }
    [[nodiscard]] const World& world() const { return world_; }
    [[nodiscard]] bool has_mesh() const { return has_mesh_; }

private:
    ColliderPtr collider_;
    World world_;
    bool has_mesh_;
};

/// A collider with a transform. The transforms of a pair may differ only by a rotation and a translation.
struct PlacedTouchable {
    const Touchable& shape;
    const Affine& place;
};

/// Returns whether the two are within `gap` of each other, in their local units. A mesh has no inside, so a shape
/// wholly within one does not touch it.
bool are_within(const PlacedTouchable& a, const PlacedTouchable& b, double gap);

/// Returns the distance between the two: 0 if they touch, and at most `limit`. A lower limit is faster.
double clearance(const PlacedTouchable& a, const PlacedTouchable& b, double limit);

/// Returns a contact point in world space, if the two touch.
std::optional<Vec3> touching_place(const PlacedTouchable& a, const PlacedTouchable& b);

struct LinkPair {
    int first = 0, second = 0;  ///< The lower index comes first.

    auto operator<=>(const LinkPair&) const = default;
};

/// Collision tests between a robot's links, both by their colliders and by their real shapes, the visual meshes.
class LinkShapes {
public:
    /// `robot` must outlive this object.
    LinkShapes(const Robot& robot, const LinkColliders& colliders);

    [[nodiscard]] const Robot& robot() const { return robot_; }
    /// Returns a link's collider, or null if it has none.
    [[nodiscard]] const Touchable* collider(int link) const { return colliders_[link].get(); }
    /// Returns a link's visual mesh, or else its own collision geometry, or else its collider. A mere marker gives way
    /// to the geometry that its link keeps. A ghost without a collider has no shape, and gives null.
    [[nodiscard]] const Touchable* real(int link) const { return reals_[link].get(); }
    /// Returns all pairs of links that have a shape.
    [[nodiscard]] std::vector<LinkPair> pairs() const;
    /// Returns whether two links are bolted together, or one joint connects their bodies, perhaps through bodies that
    /// have no shape.
    [[nodiscard]] bool are_adjacent(const LinkPair& pair) const;

    // `places` come from Robot::places(). A link without a collider never has a collider contact.
    [[nodiscard]] bool colliders_touch(const LinkPair& pair, std::span<const Affine> places) const;
    [[nodiscard]] std::optional<Vec3> where_colliders_touch(const LinkPair& pair, std::span<const Affine> places) const;
    /// Returns whether the convex hulls of the links' real shapes are within `gap`.
    [[nodiscard]] bool hulls_within(const LinkPair& pair, std::span<const Affine> places, double gap) const;
    [[nodiscard]] bool really_within(const LinkPair& pair, std::span<const Affine> places, double gap) const;
    [[nodiscard]] std::optional<Vec3> where_really_touch(const LinkPair& pair, std::span<const Affine> places) const;
    [[nodiscard]] double real_clearance(const LinkPair& pair, std::span<const Affine> places, double limit) const;
    /// Returns a sphere around both a link's collider and its real shape, in the link's frame.
    [[nodiscard]] const Sphere& ball(int link) const { return balls_[link]; }
    /// Returns the hull of a link's real shape.
    [[nodiscard]] const Shape& hull(int link) const { return hulls_[link]->parts()[0]; }

private:
    /// Returns a point of one link if it lies wholly inside the other, in which case their surfaces need not meet.
    [[nodiscard]] std::optional<Vec3> buried_point(const LinkPair& pair, std::span<const Affine> places) const;

    const Robot& robot_;
    std::vector<std::shared_ptr<const Touchable>> colliders_, reals_;
    LinkColliders hulls_;
    std::vector<Sphere> balls_;
    /// For each link that starts a body, whether any link of that body has a shape.
    std::vector<bool> is_shaped_body_;
    /// Each link's support points along the six axis directions.
    std::vector<std::array<Vec3, 6>> tips_;
};

}  // namespace hitlab
