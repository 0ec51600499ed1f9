#pragma once

#include "core/query/pieces.hpp"
#include "core/trajectory/rounded_hull.hpp"

namespace hitlab {

/// The convex pieces near a moving ball. Triangles have one side, as they do for a body in Godot and in Unity.
class Surroundings {
public:
    struct Touching {
        /// From the ball to the surface. It is negative where the ball has sunk in.
        double gap = 0;
        Vec3 normal{0};
        ObjectId object = no_object;
        std::uint32_t part = 0;
    };
    struct Stop {
        /// The shares of the move at which the ball touches, and at which it has sunk in as far as it may.
        double touch = 0, end = 1;
        Vec3 normal{0};
        ObjectId object = no_object;
    };

    /// The edges of boxes and hulls are rounded by up to `rounding`, as an engine's convex radius does.
    Surroundings(const World& world, LayerMask layers, const Sphere& ball, double rounding);

    [[nodiscard]] const Vec3& center() const { return center_; }
    void move(const Vec3& offset);

    /// Returns one contact for each surface within `gap` of the ball. The inner edges of an object have none, unless
    /// `has_seams`. The list is valid until the next call.
    std::span<const Touching> contacts(double gap, bool has_seams);
    /// Returns the first surface that a move would take the ball into by more than `depth`.
    std::optional<Stop> sweep(const Vec3& offset, double depth);

private:
    struct Nearby {
        ConvexPiece piece;
        /// The ball cannot touch the piece before it has travelled this far in all.
        double clear_until = 0;
        /// For a hull, once the ball has come close.
        std::optional<RoundedHull> rounded;
    };
    struct Candidate {
        const ConvexPiece* piece;
        Touch touch;
        bool is_on_edge = false, is_seam = false;
        /// Its face in `corners_`.
        std::size_t first_corner = 0, corner_count = 0;
    };

    /// Makes sure that every piece within `gap` of the ball is known.
    void look_ahead(double gap);
    /// Returns the gap and the normal for a ball whose centre is `offset` from where it is.
    [[nodiscard]] Touch nearest(Nearby& near, const Vec3& offset) const;
    void drop_seams();
    [[nodiscard]] bool is_inner_edge(const ConvexPiece& piece, const Vec3& point) const;

    const World& world_;
    LayerMask layers_;
    Vec3 center_;
    double radius_, rounding_;
    double travelled_ = 0, last_move_ = 0;
    /// The pieces that touch the ball `known_`, relative to its centre.
    Sphere known_{Vec3(0), -1};
    std::vector<Nearby> nearby_;
    std::vector<Candidate> candidates_;
    std::vector<Vec3> corners_;
    std::vector<Touching> contacts_;
};

}  // namespace hitlab
