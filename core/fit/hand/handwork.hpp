#pragma once

#include "core/asset/rig.hpp"
#include "core/collider/collider.hpp"
#include "core/fit/kind.hpp"

// Manual edits to the parts of a collider.

namespace hitlab {

/// Returns a collider's parts, or none for a null collider.
std::vector<Part> named_parts(const ColliderPtr& collider);
/// Returns a collider with these parts, or null if there are none.
ColliderPtr collider_of(std::span<const Part> parts);

/// Scales a part along the axes of placement_of(), about its centre. A sphere takes the factor that is farthest from 1,
/// and a capsule's or a cylinder's radius that of X and Z, so that any one handle can also shrink them.
Shape resized(const Shape& part, const Vec3& factors);

/// Returns a part's position, size and rotation as an engine's inspector shows them: its bounding box in its local
/// axes, with a capsule or a cylinder along Y. Axes that the shape does not define, such as all of a hull's, come from
/// `last_axes`, so that a rotation reads back as it was typed.
Box placement_of(const Shape& part, const Mat3& last_axes = Mat3(1));
/// Moves, scales and rotates a part from its placement `from` to `to`. Round parts stay round, and follow the size that
/// changed most. Fails for a size that the shape cannot have.
Result<Shape> with_placement(const Shape& part, const Box& from, const Box& to);

/// A face of a part's placement, or on a round part, its radius or an end.
struct PartFace {
    int axis = 0;
    double side = 1;  ///< 1 or -1.

    [[nodiscard]] Vec3 normal(const Box& placement) const { return placement.axes[axis] * side; }
    [[nodiscard]] Vec3 center(const Box& placement) const {
        return placement.center + normal(placement) * placement.half[axis];
    }
};
inline constexpr std::array<PartFace, 6> part_faces{{{0, 1}, {0, -1}, {1, 1}, {1, -1}, {2, 1}, {2, -1}}};

/// Moves one face of a part outward by `distance`. The opposite face stays, unless `moves_both` or it is a radius. A
/// face stops short of the opposite one.
Shape with_face_moved(const Shape& part, const Box& placement, const PartFace& face, double distance, bool moves_both);

/// Rotates a part about its centre by the smallest angle that aligns it with the model's axes. A hull or a mesh is
/// aligned when most of its area faces along them.
Shape straightened(const Shape& part);

/// Mirrors a part in the plane through `point` normal to `axis`, and swaps "left" and "right" in its name.
Part mirror_image(const Part& part, int axis, const Vec3& point);

Shape merged_into_mesh(std::span<const Shape> parts);

/// Returns one sphere, capsule, box or hull around some points of a model.
Result<Shape> part_for_region(std::span<const Vec3> points, ColliderKind kind, int max_vertices);
/// Returns the smallest bounding cylinder along a coordinate axis or a principal axis of the points.
Result<Shape> cylinder_for_region(std::span<const Vec3> points);

/// Returns evenly spread points of the surface that lies within any of the balls.
std::vector<Vec3> surface_within(const Mesh& mesh, std::span<const Sphere> balls);

// Manual edits to hitboxes while the character is in any pose. Each function returns the part in the rest pose.

/// Returns a new part that lies at `posed`. It is attached to, and named after, the bone that moves the nearest skin.
Part hitbox_at(const Rig& rig, const ClipTime& at, const Shape& posed);

/// Returns the zone for a new part on a bone: that of another part on it, or else the one of a humanoid's anatomy.
std::string zone_for(const RigPtr& rig, const std::string& bone, std::span<const Part> others);

/// Attaches a part to another bone, or to none, without moving it in this pose. A part named after its bone is renamed.
Part on_other_bone(const Rig& rig, const ClipTime& at, Part part, const std::string& bone);

/// Mirrors a part across the middle of the skeleton, and attaches it to the bone on that side.
Part mirrored_hitbox(const Rig& rig, const Part& part, int axis);

}  // namespace hitlab
