#pragma once

#include "core/fit/common/distance.hpp"

// Tests of whether a point is inside a mesh that may be open, self-intersecting or wrongly wound.
//
// - A vote of rays asks whether the surface surrounds the point. It needs no set-up.
// - Air, a flood fill, asks whether a ball of some size can get to the point from outside.
//
// A closed mesh needs neither: closed_outward() in mesh/solid.hpp uses the winding number.

namespace hitlab {

enum class PointClass : std::uint8_t {
    open,      ///< Too many rays escape.
    enclosed,  ///< The surface surrounds it, as in a room.
    solid,     ///< The surface surrounds it, and it sees mostly back faces.
};

/// Casts a ray along each direction, and lets up to `max_escapes` of them miss. Without `is_back_face`, winding is
/// ignored and no point is solid.
PointClass vote_by_rays(const World& surface, const Vec3& point, std::span<const Vec3> directions, int max_escapes,
                        const std::function<bool(const Hit&)>& is_back_face = {});

/// Returns whether the surface surrounds a point. It tolerates cracks and inner walls.
bool is_enclosed(const World& surface, const Vec3& point);

/// The space that a ball with about the gap's radius can reach from outside a model, above the floor. Everything else
/// counts as solid. This needs neither a closed mesh nor correct normals: a tile without a bottom is a slab, a barrel
/// with cracks is full, and a room with a door is hollow.
class Air {
public:
    /// `model` must outlive the Air. `floor` is the floor's height, or minus infinity for none.
    Air(const DistanceTarget& model, const Mat3& frame, double gap, double floor);

    [[nodiscard]] double floor_level() const { return floor_; }

    /// Returns whether the ball can reach a point, which must be at least about the gap away from the model.
    [[nodiscard]] bool has_ball_at(const Vec3& point) const;
    /// Returns whether any point has a line of sight to the air.
    [[nodiscard]] bool is_seen_from(const Vec3& point) const;

private:
    [[nodiscard]] Vec3 place_of(const glm::ivec3& node) const { return origin_ + Vec3(node) * spacing_; }
    [[nodiscard]] std::size_t index_of(const glm::ivec3& node) const {
        return (static_cast<std::size_t>(node.z) * nodes_.y + node.y) * nodes_.x + node.x;
    }
    [[nodiscard]] bool has(const glm::ivec3& node) const;
    void flood(std::span<const float> clearances);
    [[nodiscard]] bool sees_open_node(const Vec3& point, double radius) const;
    [[nodiscard]] bool leads_out(const Vec3& point, const Vec3& direction, double radius) const;

    const DistanceTarget& model_;
    double gap_, floor_;
    /// The grid. A node is open if the flood fill reached it.
    double spacing_;
    Vec3 origin_;
    glm::ivec3 nodes_;
    std::vector<std::uint8_t> is_open_;
    /// The radius of the ball that moves from node to node.
    double radius_;
    std::vector<Vec3> directions_;
};

}  // namespace hitlab
