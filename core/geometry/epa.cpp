// EPA, the expanding polytope algorithm (van den Bergen, "Proximity Queries and Penetration Depth Computation on 3D
// Game Objects", 2001). It pushes out the nearest face of a polytope inside the Minkowski difference until that face
// cannot move. Distances are signed, so the first tetrahedron need not contain the origin.

#include <vector>

#include "core/geometry/convex.hpp"

namespace hitlab {
namespace {

/// Only a shape on a cylinder's axis needs more steps, since all sides are then equally near.
constexpr int max_expansions = 256;
/// A convex polytope gains two faces a step. Rounding can tear it among coplanar faces, which then multiply.
constexpr int max_faces = 8 * max_expansions;

class ExpandingPolytope {
public:
    /// The fourth corner must lie behind the first three.
    explicit ExpandingPolytope(const std::array<Vec3, 4>& corners) {
        // Reserve enough for twelve steps, so that a short search allocates only here.
        corners_.reserve(16);
        faces_.reserve(28);
        horizon_.reserve(16);
        corners_.assign(corners.begin(), corners.end());
        add_face(0, 1, 2);
        add_face(1, 0, 3);
        add_face(2, 1, 3);
        add_face(0, 2, 3);
    }

    [[nodiscard]] Touch nearest_face() const {
        return std::ranges::min(faces_, {}, [](const Face& face) { return face.plane.distance; }).plane;
    }

    /// Replaces the faces that `point` lies more than `tolerance` beyond. Returns false if the polytope degenerates.
    bool expand(const Vec3& point, double tolerance) {
        horizon_.clear();
        std::erase_if(faces_, [&](const Face& face) {
            if (dot(face.plane.normal, point) - face.plane.distance <= tolerance) return false;
            for (int i = 0; i < 3; ++i) {
                const std::pair edge(face.corners[i], face.corners[(i + 1) % 3]);
                if (std::erase(horizon_, std::pair(edge.second, edge.first)) == 0) horizon_.push_back(edge);
            }
            return true;
        });
        corners_.push_back(point);
        const int tip = static_cast<int>(corners_.size()) - 1;
        return !horizon_.empty() && faces_.size() + horizon_.size() <= max_faces &&
               std::ranges::all_of(horizon_, [&](const auto& edge) { return add_face(edge.first, edge.second, tip); });
    }

private:
    struct Face {
        std::array<int, 3> corners;
        Touch plane;
    };

    bool add_face(int a, int b, int c) {
        const Vec3 normal = normalize(area_normal({corners_[a], corners_[b], corners_[c]}));
        if (!is_finite(normal)) return false;
        faces_.push_back({{a, b, c}, {dot(normal, corners_[a]), normal}});
        return true;
    }

    std::vector<Vec3> corners_;
    std::vector<Face> faces_;
    std::vector<std::pair<int, int>> horizon_;
};

/// Returns the support point that is farthest from `from` along any of `axes` or their opposites, and its distance.
std::pair<Vec3, double> farthest_across(const Difference& difference, const Vec3& from, std::span<const Vec3> axes) {
    std::pair farthest(from, 0.0);
    for (const Vec3& axis : axes) {
        for (const Vec3& direction : {axis, -axis}) {
            const Vec3 point = difference.support(direction).move;
            if (const double extent = dot(point - from, direction); extent > farthest.second)
                farthest = {point, extent};
        }
    }
    return farthest;
}

}  // namespace

Touch min_penetration(const Difference& difference, double tolerance) {
    const auto depth_along = [&](const Vec3& unit) { return Touch{dot(difference.support(unit).move, unit), unit}; };
    const auto shallower = [&](const Vec3& unit) {
        return std::min(depth_along(unit), depth_along(-unit), [](auto a, auto b) { return a.distance < b.distance; });
    };
    // The difference can be flat, as for two crossing segments. The penetration is then along its normal.
    const double thin = 16 * tolerance;
    const Vec3 a = difference.support({0.8, 0.5, 0.3}).move;
    const auto [b, extent_ab] = farthest_across(difference, a, std::array{Vec3(1, 0, 0), Vec3(0, 1, 0), Vec3(0, 0, 1)});
    if (extent_ab <= thin) return depth_along({0, 1, 0});
    const Mat3 basis = basis_around(normalize(b - a));
    const auto [c, extent_c] = farthest_across(difference, a, std::array{basis[0], basis[1]});
    if (extent_c <= thin) return shallower(basis[1]);
    const Vec3 normal = normalize(area_normal({a, b, c}));
    const auto [d, extent_d] = farthest_across(difference, a, std::array{normal});
    if (extent_d <= thin) return shallower(normal);

    ExpandingPolytope polytope(dot(d - a, normal) < 0 ? std::array{a, b, c, d} : std::array{b, a, c, d});
    // Every direction that is tried separates the shapes, so stopping early only overestimates the depth.
    Touch best{infinity};
    for (int step = 0; step < max_expansions; ++step) {
        const Touch face = polytope.nearest_face();
        const Vec3 point = difference.support(face.normal).move;
        if (const double extent = dot(point, face.normal); extent < best.distance) best = {extent, face.normal};
        if (best.distance - face.distance <= tolerance || !polytope.expand(point, tolerance / 2)) break;
    }
    return best;
}

}  // namespace hitlab
