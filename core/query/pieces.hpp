#pragma once

#include "core/geometry/shape_sweep.hpp"
#include "core/query/query.hpp"

// Capsule and box queries have two phases. A SIMD phase, in floats, finds the convex pieces that the shape may touch.
// The narrow phase then tests each of them exactly, in scalar code.

namespace hitlab {

/// A solid part or one triangle, in the world's axes but relative to the query's origin.
struct ConvexPiece {
    std::variant<Sphere, Capsule, Box, Corners, Convex> shape;
    /// The rounding error of its coordinates, and of the tests on them.
    double slack = 0;
    ObjectId object = no_object;
    std::uint32_t part = 0;
    std::uint32_t triangle = no_triangle;

    [[nodiscard]] Convex convex() const {
        return std::visit([](const auto& any) { return Convex(any); }, shape);
    }
    /// Converts an impact that is relative to `origin` into a world-space hit.
    [[nodiscard]] Hit hit(const Impact& impact, const Vec3& origin) const {
        return {impact.distance, origin + impact.point, impact.normal, object, part, triangle};
    }
};

/// The maximum distances along the line at which pieces are still wanted. -infinity skips them all.
struct PieceLimits {
    double this_object = 0;
    double other_objects = 0;
};

class PieceVisitor {
public:
    PieceVisitor() = default;
    PieceVisitor(const PieceVisitor&) = delete;
    PieceVisitor& operator=(const PieceVisitor&) = delete;
    virtual ~PieceVisitor() = default;

    /// One object's pieces are visited consecutively, the nearer ones usually first. The visitor may lower `limits`.
    virtual void visit(const ConvexPiece& piece, PieceLimits& limits) = 0;
};

struct PieceSearch {
    Vec3 origin;
    const ShapeSweep& sweep;
    double max_distance = 0;
    LayerMask layers = default_layers;
    ObjectId only = no_object;  ///< If given, no other object is searched.
};

/// Visits every piece that the swept shape may touch. It is conservative, and also visits some near misses.
void find_pieces(const World& world, const PieceSearch& search, PieceVisitor& visitor, QueryStats* stats = nullptr);

/// Calls `visit(piece, limits)` for every piece that a stationary shape may touch.
template <class Visit>
void find_pieces_at(const World& world, const Vec3& center, const QueryShape& shape, LayerMask layers, ObjectId only,
                    const Visit& visit, QueryStats* stats = nullptr) {
    struct Caller : PieceVisitor {
        explicit Caller(const Visit& visit) : function(visit) {}
        void visit(const ConvexPiece& piece, PieceLimits& limits) override { function(piece, limits); }
        const Visit& function;
    } caller(visit);
    // A sweep of length 0 can have any direction.
    find_pieces(world, {center, ShapeSweep(shape, shape.axes[0]), 0, layers, only}, caller, stats);
}

/// Returns the minimum translation that frees a shape from all of one object, as far as a local search finds it.
/// `deepest` is the shape's separation from the piece that it penetrates most.
Vec3 depenetrate(const World& world, ObjectId object, const Vec3& center, const QueryShape& shape,
                 const Impact& deepest);

}  // namespace hitlab
