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

/// The space that a ball about as large as the gap can reach from outside a model, above the floor. All
/// else is as good as solid. This needs no closed mesh and no right normals: a tile without a bottom is a slab, a
/// barrel with cracks is full, and a room with a door is hollow.
class Air {
public:
    /// `model` must outlive it. `floor` is its lowest level, or minus infinity for none.
    Air(const DistanceTarget& model, const Mat3& frame, double gap, double floor);

    [[nodiscard]] double floor_level() const { return floor_; }

    /// For a point that is at least about the gap away from the model.
    [[nodiscard]] bool has_ball_at(const Vec3& point) const;
    /// For any point: whether it has a view of the air.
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
    /// A grid of nodes, each open or not.
    double spacing_;
    Vec3 origin_;
    glm::ivec3 nodes_;
    std::vector<std::uint8_t> is_open_;
    /// Of the ball that goes from node to node.
    double radius_;
    std::vector<Vec3> directions_;
};

}  // namespace hitlab
