// Casts a ray or a sphere against each kind of placed shape.

#if defined(HITLAB_QUERY_CAST_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef HITLAB_QUERY_CAST_INL
#undef HITLAB_QUERY_CAST_INL
#else
#define HITLAB_QUERY_CAST_INL
#endif

#include "core/geometry/entry.hpp"
#include "core/query/hull_ray-inl.hpp"
#include "core/query/nearest-inl.hpp"

// A query is one function, so that its state stays in registers. With sanitizers that would take minutes to compile.
#ifdef HITLAB_SANITIZED
#define HITLAB_FLATTEN
#else
#define HITLAB_FLATTEN HWY_FLATTEN
#endif
// This forces the inlining of a lambda, which flattening does not reach.
#if defined(__GNUC__) && !defined(HITLAB_SANITIZED)
#define HITLAB_INLINED __attribute__((always_inline))
#else
#define HITLAB_INLINED
#endif

HWY_BEFORE_NAMESPACE();
namespace hitlab::HWY_NAMESPACE {

/// `Swept` is whether the radius is above 0.
template <bool Swept, class Tally>
struct CastQuery {
    Vec3 origin;
    Vec3 direction;  ///< Unit length.
    double radius;
    /// The rounding error in the origin. A cast that starts this near to a surface starts on it.
    double slack;
    Sides sides;
    StartInside inside;
    bool stop_at_any;
    Tally& tally;

    template <class Primitive>
    HWY_INLINE bool test(const Primitive& primitive, Best& best) const {
        tally.shapes(1);
        const std::optional<Touch> touch = enter(primitive);
        if (!touch) return false;
        if (touch->distance >= -slack) return best.take({std::max(touch->distance, 0.0), touch->normal});
        return inside != StartInside::skip && start_near(nearest_surface(primitive, origin), no_triangle, best);
    }

    HWY_INLINE bool test(const PlacedMesh& mesh, Best& best) const { return test_triangles(mesh, sides, best); }

    HWY_NOINLINE bool test(const PlacedHull& hull, Best& best) const {
        if (hull.cylinder) return test(PlacedCylinder{hull}, best);
        // A ray from inside meets only back faces, so StartInside::skip needs no extra test.
        if (Swept || inside != StartInside::skip) {
            Best nearest{radius};
            if (NearestQuery<Tally>{origin, tally}.test(hull, nearest) && nearest.distance < radius - slack) {
                return inside != StartInside::skip && start_near({nearest.distance, nearest.normal}, no_triangle, best);
            }
        }
        if constexpr (!Swept) {
            const HullEntry entry = enter_by_planes(hull.surface, origin, direction, slack, best.distance, tally);
            if (entry.is_settled) return entry.touch && best.take(*entry.touch);
        }
        // A sphere can meet a flat hull edge-on.
        if (!test_triangles(hull.surface, Swept ? Sides::both : Sides::front, best)) return false;
        best.triangle = no_triangle;
        return true;
    }

    HWY_NOINLINE bool test(const PlacedCompound& compound, Best& best) const {
        const double stretch = compound.stretch;
        const Bvh& bvh = compound.tree->bvh;
        const CastQuery inner{compound.space.point(origin),
                              compound.space.to_local * direction * (1 / stretch),
                              radius * stretch,
                              slack * stretch + double_error * (max_magnitude(bvh.origin) + bvh.reach),
                              sides,
                              inside,
                              stop_at_any,
                              tally};
        Best local{best.distance * stretch};
        bool found = false;
        traverse(bvh, inner.probe(bvh), local.distance, tally, [&](std::uint32_t part) HWY_ATTR {
            if (!visit_shape(compound.tree->parts[part],
                             [&](const auto& shape) HWY_ATTR { return inner.test(shape, local); }))
                return local.distance;
            local.part = part;
            found = true;
            return limit_after_hit(local);
        });
        if (found)
            best = {local.distance / stretch, local.normal * compound.space.to_local * (1 / stretch), local.part,
                    local.triangle};
        return found;
    }

    [[nodiscard]] HWY_INLINE LineProbe probe(const Bvh& bvh) const {
        return {bvh, origin, direction, Vec3(radius + slack)};
    }

    [[nodiscard]] HWY_INLINE double limit_after_hit(const Best& best) const {
        return stop_at_any ? -infinity : best.distance;
    }

private:
    template <class Round>
    [[nodiscard]] HWY_INLINE std::optional<Touch> enter(const Round& round) const {
        return entry(round, origin, direction, radius);
    }

    [[nodiscard]] HWY_INLINE std::optional<Touch> enter(const Box& box) const {
        if constexpr (Swept) return sweep_entry(box, origin, direction, radius);
        return ray_entry(box, origin, direction, slack + double_error * max_component(box.half));
    }

    [[nodiscard]] HWY_INLINE std::optional<Touch> enter(const PlacedCylinder& cylinder) const {
        return entry(cylinder, origin, direction, radius, slack);
    }

    /// Handles a shape that the line enters behind the origin. `surface` is its closest point to the origin.
    bool start_near(const Touch& surface, std::uint32_t triangle, Best& best) const {
        if (surface.distance > radius + slack) return false;
        if (inside == StartInside::report)
            return surface.distance < radius - slack && best.take({0, -direction}, triangle);
        return dot(surface.normal, direction) < 0 && best.take({0, surface.normal}, triangle);
    }

    HWY_NOINLINE HITLAB_FLATTEN bool test_triangles(const PlacedMesh& mesh, Sides faces, Best& best) const
        requires(!Swept)
    {
        const LocalRay local = LocalRay::in(mesh, origin, direction);
        const LineProbe line(mesh.tree->bvh(), local.origin, local.direction, margin_in(mesh, slack));
        const auto exact_ray = [&] { return ExactRay{origin, direction, slack}; };
        TriangleHit hit(mesh, best.distance);
        return hit.search(line, exact_ray, faces, stop_at_any, tally) &&
               best.take({hit.distance(), hit.normal(direction)}, hit.triangle());
    }

    HWY_NOINLINE HITLAB_FLATTEN bool test_triangles(const PlacedMesh& mesh, Sides faces, Best& best) const
        requires Swept
    {
        const TriangleTree& tree = *mesh.tree;
        const Vec3 local_origin = mesh.space.point(origin);
        const double local_slack = slack_in(mesh, local_origin, slack);
        const LineProbe line(tree.bvh(), local_origin, mesh.space.to_local * direction,
                             mesh.space.unit_ball() * radius + local_slack);
        // A mirrored mesh gets a left-handed basis, so that its fronts still wind counter-clockwise.
        Mat3 basis = basis_around(direction);
        basis[0] *= std::copysign(1.0, determinant(mesh.space.to_local));
        const Mat3 to_line = inverse(mesh.space.to_local * basis);
        const SweepFilter filter(to_line, line, radius + slack);
        const double edge_slack = local_slack / mesh.stretch;

        const auto test_exactly = [&](const Leaf& leaf, int lane) HWY_ATTR {
            const std::uint32_t triangle = leaf.triangle(lane);
            const auto corner = [&](int i) { return to_line * (leaf.corner(lane, i) - local_origin); };
            const Corners corners{corner(0), corner(1), corner(2)};
            const std::optional<Touch> touch = sweep_along_z(corners, radius, faces, edge_slack);
            if (!touch) return false;
            if (touch->distance >= -edge_slack)
                return best.take({std::max(touch->distance, 0.0), basis * touch->normal}, triangle);
            if (inside == StartInside::skip) return false;
            const Touch surface = nearest_surface(corners, Vec3(0));
            return start_near({surface.distance, basis * surface.normal}, triangle, best);
        };

        bool found = false;
        traverse(
            tree.bvh(), line, best.distance, tally,
            [&](std::uint32_t code) HWY_ATTR {
                const Leaf leaf = tree.leaf(code);
                prefetch_doubles(leaf);
                tally.shapes(leaf.count());
                HWY_ALIGN_MAX std::array<float, TriangleTree::leaf_size> keys;
                for (unsigned lanes = filter.candidates(leaf, line.key(best.distance), keys.data()); lanes != 0;) {
                    const int lane = take_earliest(lanes, keys.data());
                    if (keys[lane] > line.key(best.distance)) break;
                    found |= test_exactly(leaf, lane);
                }
                return found ? limit_after_hit(best) : best.distance;
            },
            prefetch_in(tree));
        return found;
    }
};

}  // namespace hitlab::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
