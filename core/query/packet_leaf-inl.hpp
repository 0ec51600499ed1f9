// Tests the rays of a packet against the triangles of a leaf: first in floats, which only cull, and then exactly.

#if defined(HITLAB_QUERY_PACKET_LEAF_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef HITLAB_QUERY_PACKET_LEAF_INL
#undef HITLAB_QUERY_PACKET_LEAF_INL
#else
#define HITLAB_QUERY_PACKET_LEAF_INL
#endif

#include "core/bvh/frustum-inl.hpp"
#include "core/query/mesh_ray-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace hitlab::HWY_NAMESPACE {

/// Culls a leaf's triangles for the rays of a frustum. The edge functions of RayFilter are linear in a ray's u and v,
/// so the leaf is projected once, and a ray then costs two multiplications for each edge.
class PacketFilter {
public:
    HWY_INLINE PacketFilter(const Frustum& frustum, const Leaf& leaf) {
        const glm::ivec3& axes = frustum.axes();
        VertexValues x = load_row(leaf, axes.x), y = load_row(leaf, axes.y), w = load_row(leaf, axes.z);
        HWY_UNROLL(4)
        for (std::size_t i = 0; i < w.size(); ++i) {
            const Points p = frustum.sheared({x[i], y[i], w[i]});
            x[i] = p.x;
            y[i] = p.y;
            w[i] = p.z;
        }
        const Floats spread = splat(frustum.spread()), error = splat(2 * frustum.error());
        const auto length_of = [&](const Points& edge)
                                   HWY_ATTR { return hn::MulAdd(spread, hn::Abs(edge.z), size_xy(edge)); };
        HWY_UNROLL(2)
        for (std::size_t i = 0; i < groups_.size(); ++i) {
            const auto corner = [&](int which) HWY_ATTR {
                const CornerPicker picker(leaf, which, static_cast<int>(i) * lane_count);
                return Points{picker.pick(x), picker.pick(y), picker.pick(w)};
            };
            const Points a = corner(0), b = corner(1), c = corner(2);
            // A ray that hits is within `extent` of each corner, which bounds what the error in their places does to an
            // edge function. `offset` bounds their distance from the middle ray, and so the rounding of its terms.
            const Floats extent = length_of(difference(b, a)) + length_of(difference(c, a)) + error;
            const Floats offset = hn::MulAdd(spread + spread, hn::Abs(a.z), extent);
            groups_[i] = {{edge_function(c, b), edge_function(a, c), edge_function(b, a)},
                          hn::MulAdd(error, extent, offset * offset * splat(2 * float_error))};
        }
    }

    /// Returns a bit for each triangle that the ray at `point` may pass through.
    [[nodiscard]] HWY_INLINE unsigned candidates(const glm::vec2& point, Sides sides) const {
        const Floats u = splat(point.x), v = splat(point.y);
        unsigned dropped = 0;
        HWY_UNROLL(2)
        for (std::size_t i = 0; i < groups_.size(); ++i) {
            const auto weight = [&](int edge) HWY_ATTR {
                const Points& terms = groups_[i].edges[edge];
                return hn::MulAdd(terms.x, u, hn::MulAdd(terms.y, v, terms.z));
            };
            const Floats a = weight(0), b = weight(1), c = weight(2);
            Floats outside = hn::Neg(min3(a, b, c));
            if (sides == Sides::both) outside = hn::Min(outside, max3(a, b, c));
            dropped |= bits_of(hn::Gt(outside, groups_[i].tolerance)) << i * lane_count;
        }
        return ~dropped;
    }

private:
    struct Group {
        /// The factors of u, of v and of 1.
        Triangles edges;
        Floats tolerance;
    };

    static HWY_INLINE Points edge_function(const Points& a, const Points& b) {
        return {hn::MulSub(a.y, b.z, a.z * b.y), hn::MulSub(a.z, b.x, a.x * b.z), cross_xy(a, b)};
    }

    std::array<Group, TriangleTree::leaf_size / lane_count> groups_;
};

/// The exact test of TriangleHit for several rays at once, each with its own triangle. It must do the operations of
/// LocalRay and ShearedRay in their order, so that it gives their bits.
class RayTrianglePairs {
public:
    HWY_INLINE void set(int pair, const ExactRay& ray, const Leaf& leaf, int lane) {
        put(origins_, pair, ray.origin);
        put(directions_, pair, ray.direction);
        slacks_[pair] = ray.slack;
        HWY_UNROLL(3)
        for (int which = 0; which < 3; ++which) put(corners_[which], pair, leaf.corner(lane, which));
    }

    /// Tests the first `count` pairs. Returns a bit for each that has no result, because its ray has other axes.
    HWY_INLINE RayMask test(int count, const PlacedMesh& mesh, const glm::ivec3& axes, Sides sides) {
        const Doubles d;
        RayMask astray = 0;
        for (int i = 0; i < count; i += static_cast<int>(hn::MaxLanes(d))) {
            const Triple start = local(origins_, i, mesh.space.position, mesh, axes);
            const Triple along = local(directions_, i, Vec3(0), mesh, axes);
            astray |= RayMask{bits_of(hn::Le(hn::Abs(along.z), hn::Max(hn::Abs(along.x), hn::Abs(along.y))), d)} << i;
            const Value farthest = hn::Max(hn::Abs(start.x), hn::Max(hn::Abs(start.y), hn::Abs(start.z)));
            const Value slack = hn::Load(d, &slacks_[i]) * hn::Set(d, double{mesh.stretch}) +
                                hn::Set(d, double_error) * (farthest + hn::Set(d, mesh.tree->bvh().reach));
            const Value rate = hn::Set(d, 1.0) / along.z, shear_x = along.x * rate, shear_y = along.y * rate;
            const auto project = [&](const Rows& corner) HWY_ATTR {
                const Value z = hn::Load(d, &corner[axes.z][i]) - start.z;
                return Triple{hn::Load(d, &corner[axes.x][i]) - start.x - shear_x * z,
                              hn::Load(d, &corner[axes.y][i]) - start.y - shear_y * z, z};
            };
            const Triple a = project(corners_[0]), b = project(corners_[1]), c = project(corners_[2]);
            const Value u = c.x * b.y - c.y * b.x, v = a.x * c.y - a.y * c.x, w = b.x * a.y - b.y * a.x;
            const Value area = u + v + w;
            const Value tolerance =
                slack * (hn::Abs(a.x) + hn::Abs(a.y) + hn::Abs(b.x) + hn::Abs(b.y) + hn::Abs(c.x) + hn::Abs(c.y));
            const Value side = sides == Sides::both ? hn::CopySignToAbs(hn::Set(d, 1.0), area) : hn::Set(d, 1.0);
            const auto is_outside = hn::Lt(hn::Min(u * side, hn::Min(v * side, w * side)), hn::Neg(tolerance));
            const Value t = (a.z + (v * (b.z - a.z) + w * (c.z - a.z)) / area) * rate;
            const auto is_hit = hn::AndNot(is_outside, hn::Gt(area * side, tolerance));
            hn::Store(hn::IfThenElse(is_hit, t, hn::Set(d, -infinity)), d, &parameters_[i]);
        }
        return astray;
    }

    /// Returns the line's parameter at a pair's hit, or -infinity.
    [[nodiscard]] double parameter(int pair) const { return parameters_[pair]; }

private:
    using Doubles = hn::CappedTag<double, 4>;
    using Value = hn::Vec<Doubles>;
    using Rows = std::array<PerRay<double>, 3>;
    struct Triple {
        Value x, y, z;
    };

    static HWY_INLINE void put(Rows& rows, int pair, const Vec3& v) {
        rows[0][pair] = v.x;
        rows[1][pair] = v.y;
        rows[2][pair] = v.z;
    }

    /// Takes vectors from `base` into the mesh's space, in the order of `axes`.
    static HWY_INLINE Triple local(const Rows& rows, int i, const Vec3& base, const PlacedMesh& mesh,
                                   const glm::ivec3& axes) {
        const Doubles d;
        const auto outer = [&](int axis)
                               HWY_ATTR { return hn::Load(d, &rows[axis][i]) - hn::Set(d, component(base, axis)); };
        if (mesh.is_upright) return {outer(axes.x), outer(axes.y), outer(axes.z)};
        const auto inner = [&](int axis) HWY_ATTR {
            const auto term = [&](int from) HWY_ATTR {
                return hn::Set(d, component(mesh.space.to_local[from], axis)) * outer(from);
            };
            return term(0) + term(1) + term(2);
        };
        return {inner(axes.x), inner(axes.y), inner(axes.z)};
    }

    Rows origins_, directions_;
    std::array<Rows, 3> corners_;
    PerRay<double> slacks_, parameters_;
};

}  // namespace hitlab::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
