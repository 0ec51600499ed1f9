#pragma once

#include "core/query/world.hpp"

// Distance and overlap queries between two whole colliders. Either may have solid parts, meshes, or both.

namespace hitlab {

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

}  // namespace hitlab
