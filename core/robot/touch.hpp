#pragma once

#include "core/query/world.hpp"

// How near two whole colliders come to each other. Either may be of solids, of meshes, or of both.

namespace hitlab {

/// A collider that is ready to be met by another.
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

/// A collider at a place, which must be the same for both of a pair but for a turn and a shift.
struct PlacedTouchable {
    const Touchable& shape;
    const Affine& place;
};

/// Whether they lie within `gap` of each other, in their own lengths. A mesh has no inside, so what lies wholly within
/// one does not touch it.
bool are_within(const PlacedTouchable& a, const PlacedTouchable& b, double gap);

/// The least distance between them: 0 if they touch, and at most `limit`. The lower that is, the sooner it ends.
double clearance(const PlacedTouchable& a, const PlacedTouchable& b, double limit);

/// A point that they share, in the space of their places.
std::optional<Vec3> touching_place(const PlacedTouchable& a, const PlacedTouchable& b);

}  // namespace hitlab
