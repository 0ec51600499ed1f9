// Finds the closest point of each kind of placed shape.

#if defined(HITLAB_QUERY_NEAREST_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef HITLAB_QUERY_NEAREST_INL
#undef HITLAB_QUERY_NEAREST_INL
#else
#define HITLAB_QUERY_NEAREST_INL
#endif

#include "core/collider/placed.hpp"
#include "core/geometry/nearest.hpp"
#include "core/query/leaf_filters-inl.hpp"
#include "core/query/query.hpp"

HWY_BEFORE_NAMESPACE();
namespace hitlab::HWY_NAMESPACE {

/// The best hit so far. A test overwrites it, and returns true, only if it finds one within `distance`.
struct Best {
    double distance;
    Vec3 normal{0};
    std::uint32_t part = 0;
    std::uint32_t triangle = no_triangle;

    HWY_INLINE bool take(const Touch& touch, std::uint32_t touched_triangle = no_triangle) {
        if (!(touch.distance <= distance)) return false;
        assign({touch.distance, {touch.normal.x, touch.normal.y, touch.normal.z}, 0, touched_triangle});
        return true;
    }

    HWY_INLINE void assign(const Best& other) {
        distance = other.distance;
        HWY_NAMESPACE::assign(normal, other.normal);
        part = other.part;
        triangle = other.triangle;
    }
};

/// Like std::visit, but compiled for this SIMD target so that it can be inlined.
template <std::size_t Index = 0, class Variant, class Visit>
HWY_INLINE bool visit_shape(const Variant& variant, const Visit& visit) {
    if constexpr (Index + 1 < std::variant_size_v<Variant>) {
        if (variant.index() != Index) return visit_shape<Index + 1>(variant, visit);
    }
    if constexpr (std::is_same_v<std::variant_alternative_t<Index, Variant>, std::monostate>) {
        return false;
    } else {
        return visit(*std::get_if<Index>(&variant));
    }
}

/// A closest-point query. Its distances are negative inside a solid.
template <class Tally>
struct NearestQuery {
    Vec3 point;
    Tally& tally;

    template <class Primitive>
    HWY_INLINE bool test(const Primitive& primitive, Best& best) const {
        tally.shapes(1);
        return best.take(nearest_surface(primitive, point));
    }

    bool test(const PlacedMesh& mesh, Best& best) const {
        const TriangleTree& tree = *mesh.tree;
        const Vec3 local = mesh.space.point(point);
        const Mat3 to_outer = mesh.is_upright ? Mat3(1) : inverse(mesh.space.to_local);
        const DistanceFilter filter(tree.bvh(), local, to_outer);
        bool found = false;
        traverse(
            tree.bvh(), PointProbe(tree.bvh(), local, mesh.stretch), best.distance, tally,
            [&](std::uint32_t code) HWY_ATTR {
                const TriangleTree::Leaf leaf = tree.leaf(code);
                prefetch_doubles(leaf);
                tally.shapes(leaf.count());
                for (unsigned lanes = filter.candidates(leaf, best.distance); lanes != 0; lanes &= lanes - 1) {
                    const int lane = std::countr_zero(lanes);
                    const auto corner = [&](int which) { return to_outer * (leaf.corner(lane, which) - local); };
                    const Corners corners{corner(0), corner(1), corner(2)};
                    found |= best.take(nearest_surface(corners, Vec3(0)), leaf.triangle(lane));
                }
                return best.distance;
            },
            prefetch_in(tree));
        return found;
    }

    bool test(const PlacedHull& hull, Best& best) const {
        if (hull.cylinder) return test(PlacedCylinder{hull}, best);
        const bool inside = contains(*hull.surface.tree, hull.surface.space.point(point));
        Best surface{inside ? infinity : best.distance};
        if (!test(hull.surface, surface)) return false;
        return best.take(inside ? Touch{-surface.distance, -surface.normal} : Touch{surface.distance, surface.normal});
    }

    bool test(const PlacedCompound& compound, Best& best) const {
        const NearestQuery inner{compound.space.point(point), tally};
        const Bvh& bvh = compound.tree->bvh;
        Best local{best.distance * compound.stretch};
        bool found = false;
        traverse(bvh, PointProbe(bvh, inner.point, 1), std::max(local.distance, 0.0), tally,
                 [&](std::uint32_t part) HWY_ATTR {
                     if (visit_shape(compound.tree->parts[part],
                                     [&](const auto& shape) HWY_ATTR { return inner.test(shape, local); })) {
                         local.part = part;
                         found = true;
                     }
                     return std::max(local.distance, 0.0);
                 });
        if (found)
            best = {local.distance / compound.stretch, normalize(local.normal * compound.space.to_local), local.part,
                    local.triangle};
        return found;
    }

    /// Returns whether a local-space point is strictly inside a hull. Nothing is inside a flat hull.
    static bool contains(const TriangleTree& hull, const Vec3& local) {
        if (!hull.bounds().overlaps({local, local})) return false;
        // The sign of a degenerate triangle is noise.
        const double sliver = 1e-24 * square(length_squared(hull.bounds().size()));
        for (std::size_t i = 0; i < hull.mesh().triangles.size(); ++i) {
            const Corners corners = hull.mesh().corners(i);
            const Vec3 normal = area_normal(corners);
            if (dot(normal, local - corners[0]) >= 0 && length_squared(normal) > sliver) return false;
        }
        return true;
    }
};

}  // namespace hitlab::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
