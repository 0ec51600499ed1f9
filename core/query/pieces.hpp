#pragma once

#include "core/geometry/shape_sweep.hpp"
#include "core/query/query.hpp"

// Capsule and box queries come in two halves. The SIMD half, in floats, finds the convex pieces that a shape may touch.
// The exact half is plain code, which decides about each.

namespace hitlab {

/// A solid part or one triangle, along the world's axes but about the query's origin.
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
    /// `impact` is about `origin`.
    [[nodiscard]] Hit hit(const Impact& impact, const Vec3& origin) const {
        return {impact.distance, origin + impact.point, impact.normal, object, part, triangle};
    }
};

/// How far along the line pieces still matter; -infinity for none.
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

    /// The pieces of one object come in a row, and the nearer ones tend to come first. It may lower `limits`.
    virtual void visit(const ConvexPiece& piece, PieceLimits& limits) = 0;
};

struct PieceSearch {
    Vec3 origin;
    const ShapeSweep& sweep;
    double max_distance = 0;
    LayerMask layers = default_layers;
    ObjectId only = no_object;  ///< If given, no other object is searched.
};

/// Visits all that the shape may touch on its way, and a little more.
void find_pieces(const World& world, const PieceSearch& search, PieceVisitor& visitor, QueryStats* stats = nullptr);

/// The same for a shape at rest, with a function `visit(piece, limits)`.
template <class Visit>
void find_pieces_at(const World& world, const Vec3& center, const QueryShape& shape, LayerMask layers, ObjectId only,
                    const Visit& visit, QueryStats* stats = nullptr) {
    struct Caller : PieceVisitor {
        explicit Caller(const Visit& visit) : function(visit) {}
        void visit(const ConvexPiece& piece, PieceLimits& limits) override { function(piece, limits); }
        const Visit& function;
    } caller(visit);
    // With no way to go, any direction serves.
    find_pieces(world, {center, ShapeSweep(shape, shape.axes[0]), 0, layers, only}, caller, stats);
}

/// The shortest move that frees a shape from all of one object, as far as a local search finds it. `deepest` is its
/// separation from the piece that it is deepest in.
Vec3 way_out(const World& world, ObjectId object, const Vec3& center, const QueryShape& shape, const Impact& deepest);

}  // namespace hitlab
