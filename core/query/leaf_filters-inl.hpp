// Conservative float tests of a whole leaf of triangles at once. They only cull: the triangles that they keep go to the
// exact tests of geometry/triangle_cast.hpp, whose formulas they share.

#if defined(HITLAB_QUERY_LEAF_FILTERS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef HITLAB_QUERY_LEAF_FILTERS_INL
#undef HITLAB_QUERY_LEAF_FILTERS_INL
#else
#define HITLAB_QUERY_LEAF_FILTERS_INL
#endif

#include "core/bvh/traverse-inl.hpp"
#include "core/collider/triangle_tree.hpp"
#include "core/geometry/triangle_cast.hpp"

HWY_BEFORE_NAMESPACE();
namespace hitlab::HWY_NAMESPACE {

using Leaf = TriangleTree::Leaf;

HWY_INLINE ChildPrefetch prefetch_in(const TriangleTree& tree) {
    return {tree.bvh(), tree.leaf(0).float_row(0), sizeof(double)};
}

/// Prefetches a leaf's doubles while its floats are being tested.
HWY_INLINE void prefetch_doubles(const Leaf& leaf) {
    const auto* start = static_cast<const char*>(leaf.address());
    HWY_UNROLL(7)
    for (std::size_t line = 1; line <= 7; ++line) hwy::Prefetch(start + line * cache_line);
}

/// Removes the lane with the lowest key and returns it. Its exact distance usually culls the others.
HWY_INLINE int take_earliest(unsigned& lanes, const float* keys) {
    int lane = std::countr_zero(lanes);
    for (unsigned rest = lanes & (lanes - 1); rest != 0; rest &= rest - 1) {
        if (const int other = std::countr_zero(rest); keys[other] < keys[lane]) lane = other;
    }
    lanes &= ~(1U << lane);
    return lane;
}

/// Several triangles in SoA layout: element i holds corner i of each.
using Triangles = std::array<Points, 3>;

HWY_INLINE Floats cross_xy(const Points& a, const Points& b) {
    return hn::MulSub(a.x, b.y, a.y * b.x);
}
HWY_INLINE Points normal_of(const Triangles& t) {
    const Points u = difference(t[1], t[0]), v = difference(t[2], t[0]);
    return {hn::MulSub(u.y, v.z, u.z * v.y), hn::MulSub(u.z, v.x, u.x * v.z), cross_xy(u, v)};
}
HWY_INLINE Floats size_xy(const Points& a) {
    return hn::Abs(a.x) + hn::Abs(a.y);
}
HWY_INLINE Floats min3(Floats a, Floats b, Floats c) {
    return hn::Min(a, hn::Min(b, c));
}
HWY_INLINE Floats max3(Floats a, Floats b, Floats c) {
    return hn::Max(a, hn::Max(b, c));
}

/// One float for each vertex of a leaf.
using VertexValues = std::array<Floats, TriangleTree::leaf_vertices / lane_count>;

HWY_INLINE VertexValues load_row(const Leaf& leaf, std::size_t axis) {
    VertexValues values;
    HWY_UNROLL(4)
    for (std::size_t i = 0; i < values.size(); ++i)
        values[i] = hn::Load(Lanes(), leaf.float_row(axis) + i * lane_count);
    return values;
}

/// Gathers one corner of several triangles from their leaf's vertices.
class CornerPicker {
public:
    HWY_INLINE CornerPicker(const Leaf& leaf, int corner, int lane) {
        const auto* packed = static_cast<const std::uint16_t*>(leaf.address()) + lane;
        places_ = hn::ShiftRightSame(hn::PromoteTo(IntLanes(), hn::LoadU(hn::Rebind<std::uint16_t, Lanes>(), packed)),
                                     4 * corner);
    }

    [[nodiscard]] HWY_INLINE Floats pick(const VertexValues& values) const {
        const auto lanes = hn::IndicesFromVec(Lanes(), hn::And(places_, hn::Set(IntLanes(), lane_count - 1)));
        VertexValues picked;
        HWY_UNROLL(4)
        for (std::size_t i = 0; i < values.size(); ++i) picked[i] = hn::TableLookupLanes(values[i], lanes);
        // Each bit of the index, from the highest, halves the choice. Shifted into the sign, it is a mask already.
        HWY_UNROLL(4)
        for (std::size_t half = values.size() / 2, bit = 3; half > 0; half /= 2, --bit) {
            const Floats is_upper = hn::BitCast(Lanes(), hn::ShiftLeftSame(places_, static_cast<int>(31 - bit)));
            HWY_UNROLL(2)
            for (std::size_t i = 0; i < half; ++i) picked[i] = by_sign(is_upper, picked[i + half], picked[i]);
        }
        return picked[0];
    }

private:
    Ints places_;
};

/// A leaf's vertices, relative to the tree's origin, transformed by the rows of an affine map.
class LeafVertices {
public:
    HWY_INLINE LeafVertices(const Leaf& leaf, const std::array<glm::vec4, 3>& rows)
        : x_(load_row(leaf, 0)), y_(load_row(leaf, 1)), z_(load_row(leaf, 2)) {
        HWY_UNROLL(4)
        for (std::size_t i = 0; i < z_.size(); ++i) {
            const Points p{x_[i], y_[i], z_[i]};
            x_[i] = transform(rows[0], p);
            y_[i] = transform(rows[1], p);
            z_[i] = transform(rows[2], p);
        }
    }

    /// Returns the triangles from `lane` on.
    [[nodiscard]] HWY_INLINE Triangles triangles(const Leaf& leaf, int lane) const {
        const auto corner = [&](int which) HWY_ATTR {
            const CornerPicker picker(leaf, which, lane);
            return Points{picker.pick(x_), picker.pick(y_), picker.pick(z_)};
        };
        return {corner(0), corner(1), corner(2)};
    }

private:
    static HWY_INLINE Floats transform(const glm::vec4& m, const Points& p) {
        const Lanes d;
        return hn::MulAdd(hn::Set(d, m.x), p.x,
                          hn::MulAdd(hn::Set(d, m.y), p.y, hn::MulAdd(hn::Set(d, m.z), p.z, hn::Set(d, m.w))));
    }

    VertexValues x_, y_, z_;
};

/// Culls triangles for a ray, in the sheared space of ShearedRay.
class RayFilter {
public:
    /// The line's margin must cover the edge slack of the ShearedRay.
    HWY_INLINE RayFilter(const LineProbe& line, Sides sides)
        : axes_(ShearedRay::axes_along({line.speed()[0], line.speed()[1], line.speed()[2]})),
          rate_(line.rate()[axes_.z]),
          depth_(line.from()[axes_.z]),
          shear_(line.speed()[axes_.x] * rate_, line.speed()[axes_.y] * rate_),
          crossing_(line.from()[axes_.x] - shear_.x * depth_, line.from()[axes_.y] - shear_.y * depth_),
          error_(3 * larger(larger(line.room()[0], line.room()[1]), line.room()[2])),
          sides_(sides) {}

    /// Returns an upper bound on the line's key where it hits a triangle.
    [[nodiscard]] HWY_INLINE float last_key(const Leaf& leaf, int lane) const {
        const auto key = [&](int corner) {
            return (leaf.float_row(axes_.z)[leaf.place(lane, corner)] - depth_) * rate_;
        };
        return larger(larger(key(0), key(1)), key(2)) + error_ * std::abs(rate_);
    }

    /// Returns a bit for each triangle that the line may pass through.
    [[nodiscard]] HWY_INLINE unsigned candidates(const Leaf& leaf) const {
        const Lanes d;
        VertexValues x = load_row(leaf, axes_.x);
        VertexValues y = load_row(leaf, axes_.y);
        const VertexValues z = load_row(leaf, axes_.z);
        HWY_UNROLL(4)
        for (std::size_t i = 0; i < z.size(); ++i) {
            x[i] = hn::NegMulAdd(hn::Set(d, shear_.x), z[i], x[i] - hn::Set(d, crossing_.x));
            y[i] = hn::NegMulAdd(hn::Set(d, shear_.y), z[i], y[i] - hn::Set(d, crossing_.y));
        }
        const Floats error = hn::Set(d, error_);
        unsigned kept = 0;
        HWY_UNROLL(2)
        for (int i = 0; i < TriangleTree::leaf_size; i += lane_count) {
            const auto corner = [&](int which) HWY_ATTR {
                const CornerPicker picker(leaf, which, i);
                return Points{picker.pick(x), picker.pick(y), hn::Zero(d)};
            };
            const Points a = corner(0), b = corner(1), c = corner(2);
            const Floats u = cross_xy(c, b);
            const Floats v = cross_xy(a, c);
            const Floats w = cross_xy(b, a);
            const Floats tolerance = error * (size_xy(a) + size_xy(b) + (size_xy(c) + error));
            Floats outside = hn::Neg(min3(u, v, w));
            if (sides_ == Sides::both) outside = hn::Min(outside, max3(u, v, w));
            kept |= bits_of(hn::Le(outside, tolerance)) << i;
        }
        return kept & leaf.lanes();
    }

private:
    static HWY_INLINE float larger(float a, float b) { return a < b ? b : a; }

    glm::ivec3 axes_;
    /// The line's reciprocal direction and its origin, along its dominant axis.
    float rate_, depth_;
    glm::vec2 shear_;
    /// Where the line crosses the plane through the tree's origin that is perpendicular to that axis.
    glm::vec2 crossing_;
    float error_;
    Sides sides_;
};

/// Bounds each triangle's distance from a point. Any point of a triangle gives an upper bound, and its minimum
/// projection on any direction a lower one. So a poor guess at the nearest point, as on a sliver, only culls less.
class DistanceFilter {
public:
    /// `point` is in the tree's space, and `to_outer` maps vectors from there into the space that distances are in.
    HWY_INLINE DistanceFilter(const Bvh& bvh, const Vec3& point, const Mat3& to_outer) {
        const double gain = max_component(absolute(to_outer[0]) + absolute(to_outer[1]) + absolute(to_outer[2]));
        const Vec3 away = bvh.origin - point;
        error_ = static_cast<float>(6 * float_error * gain * (max_magnitude(away) + bvh.reach));
        const Vec3 shift = to_outer * away;
        for (int row = 0; row < 3; ++row)
            matrix_[row] = {to_outer[0][row], to_outer[1][row], to_outer[2][row], shift[row]};
    }

    /// Returns a bit for each triangle that may be the leaf's nearest, and within `limit`.
    [[nodiscard]] HWY_INLINE unsigned candidates(const Leaf& leaf, double limit) const {
        const Lanes d;
        const LeafVertices vertices(leaf, matrix_);
        Floats reach = splat(std::min(limit, 1e37));
        unsigned dropped = 0;
        for (int i = 0; i < static_cast<int>(leaf.count()); i += lane_count) {
            const auto [a, b, c] = vertices.triangles(leaf, i);
            const Points guess = nearer(nearer(on_edge(a, b), on_edge(b, c)), nearer(on_edge(c, a), on_face(a, b, c)));
            const Floats apart = hn::Sqrt(dot_xyz(guess, guess) + splat(tiny));
            const Floats error = hn::Set(d, error_);
            const Floats least = min3(dot_xyz(a, guess), dot_xyz(b, guess), dot_xyz(c, guess)) / apart - error;
            // A number that has overflowed fails both comparisons.
            reach = hn::MinOfLanes(d, hn::IfThenElse(hn::Lt(apart + error, reach), apart + error, reach));
            dropped |= bits_of(hn::Gt(least, reach)) << i;
        }
        return ~dropped & leaf.lanes();
    }

private:
    static constexpr double tiny = 1e-30;

    static HWY_INLINE Points nearer(const Points& a, const Points& b) {
        const auto is_second = hn::Lt(dot_xyz(b, b), dot_xyz(a, a));
        return {hn::IfThenElse(is_second, b.x, a.x), hn::IfThenElse(is_second, b.y, a.y),
                hn::IfThenElse(is_second, b.z, a.z)};
    }

    static HWY_INLINE Points moved(const Points& from, const Points& way, Floats share) {
        return {hn::MulAdd(way.x, share, from.x), hn::MulAdd(way.y, share, from.y), hn::MulAdd(way.z, share, from.z)};
    }

    static HWY_INLINE Floats within(Floats share, Floats most) {
        return hn::Min(hn::Max(share, hn::Zero(Lanes())), most);
    }

    static HWY_INLINE Points on_edge(const Points& a, const Points& b) {
        const Points e = difference(b, a);
        return moved(a, e, within(hn::Neg(dot_xyz(a, e)) / (dot_xyz(e, e) + splat(tiny)), splat(1)));
    }

    /// Projects the origin onto the triangle's plane. If that lies outside the triangle, returns some point of it.
    static HWY_INLINE Points on_face(const Points& a, const Points& b, const Points& c) {
        const Points u = difference(b, a), v = difference(c, a);
        const Floats uu = dot_xyz(u, u), uv = dot_xyz(u, v), vv = dot_xyz(v, v), au = dot_xyz(a, u), av = dot_xyz(a, v);
        const Floats per_area = splat(1) / (hn::Abs(hn::MulSub(uu, vv, uv * uv)) + splat(tiny));
        const Floats along_u = within(hn::MulSub(av, uv, au * vv) * per_area, splat(1));
        const Floats along_v = within(hn::MulSub(au, uv, av * uu) * per_area, splat(1) - along_u);
        return moved(moved(a, u, along_u), v, along_v);
    }

    std::array<glm::vec4, 3> matrix_;
    float error_;
};

/// Sweeps a sphere that is larger by the rounding error, which therefore touches each triangle no later.
class SweepFilter {
public:
    /// `to_line` maps the tree's vectors into a space of world units in which the line is the z axis.
    HWY_INLINE SweepFilter(const Mat3& to_line, const LineProbe& probe, double radius) {
        const double gain = max_component(absolute(to_line[0]) + absolute(to_line[1]) + absolute(to_line[2]));
        const double error = 2 * (probe.error() * gain + float_error * radius);
        // Lengths are scaled to about 1, since the tests raise them to the fourth power.
        const double scale = float_error / error;
        const Vec3 shift = to_line * probe.start() * -scale;
        for (int row = 0; row < 3; ++row) {
            matrix_[row] = glm::dvec4(Vec3(to_line[0][row], to_line[1][row], to_line[2][row]) * scale, shift[row]);
        }
        radius_ = static_cast<float>((radius + error) * scale);
        unscale_ = static_cast<float>(1 / scale);
    }

    /// Returns a bit for each triangle that may be hit at a key of at most `limit`, with lower bounds in `keys`.
    HWY_INLINE unsigned candidates(const Leaf& leaf, float limit, float* keys) const {
        const Lanes d;
        const Floats radius = hn::Set(d, radius_);
        unsigned kept = 0;
        const LeafVertices vertices(leaf, matrix_);
        for (int i = 0; i < static_cast<int>(leaf.count()); i += lane_count) {
            const auto [a, b, c] = vertices.triangles(leaf, i);
            // Most triangles are culled by their bounds, at a tenth of the cost.
            const Floats beside = hn::Max(hn::Max(min3(a.x, b.x, c.x), hn::Neg(max3(a.x, b.x, c.x))),
                                          hn::Max(min3(a.y, b.y, c.y), hn::Neg(max3(a.y, b.y, c.y))));
            const Floats behind = hn::Neg(max3(a.z, b.z, c.z));
            const unsigned near = bits_of(hn::Le(hn::Max(beside, behind), radius)) << i & leaf.lanes();
            if (near == 0) continue;
            const Floats first =
                hn::Min(face(a, b, c, radius), min3(edge(a, b, radius), edge(b, c, radius), edge(c, a, radius)));
            const Floats key = first * hn::Set(d, unscale_);
            hn::Store(key, d, keys + i);
            kept |= bits_of(hn::Le(key, hn::Set(d, std::min(limit, 1e37F)))) << i & near;
        }
        return kept;
    }

private:
    static HWY_INLINE Floats never() { return hn::Set(Lanes(), BvhBox::far); }
    static HWY_INLINE Floats root(Floats x) { return hn::Sqrt(hn::Max(x, hn::Zero(Lanes()))); }

    static HWY_INLINE Floats edge(const Points& a, const Points& b, Floats radius) {
        const Points e = difference(b, a);
        const Floats across = dot_xy(e, e) + splat(1e-30);
        const Floats offset = cross_xy(a, e);
        const Floats room = hn::NegMulAdd(offset, offset, radius * radius * across);
        const Floats lean = e.z * root(room / hn::MulAdd(e.z, e.z, across));
        const Floats fraction = hn::Min(hn::Max(hn::Neg(dot_xy(a, e) + lean) / across, hn::Zero(Lanes())), splat(1));
        const Points contact{hn::MulAdd(e.x, fraction, a.x), hn::MulAdd(e.y, fraction, a.y),
                             hn::MulAdd(e.z, fraction, a.z)};
        const Floats depth_squared = radius * radius - dot_xy(contact, contact);
        const auto touches = hn::Ge(depth_squared, radius * splat(-2 * float_error));
        return hn::IfThenElse(touches, contact.z - root(depth_squared), never());
    }

    static HWY_INLINE Floats face(const Points& a, const Points& b, const Points& c, Floats radius) {
        const Points u = difference(b, a);
        const Points v = difference(c, a);
        const Points n = normal_of({a, b, c});
        const Floats reach = hn::CopySignToAbs(radius / root(dot_xyz(n, n) + splat(1e-36)), n.z);
        // This is the vector from corner a to the point of the sphere that meets the plane first.
        const Points contact{hn::MulSub(n.x, reach, a.x), hn::MulSub(n.y, reach, a.y), hn::MulSub(n.z, reach, a.z)};
        const Floats per_area = splat(1) / n.z;
        const Floats along_u = cross_xy(contact, v) * per_area;
        const Floats along_v = cross_xy(u, contact) * per_area;
        const Floats zero = hn::Zero(Lanes());
        const auto inside =
            hn::And(hn::And(hn::Ge(along_u, zero), hn::Ge(along_v, zero)), hn::Le(along_u + along_v, splat(1)));
        return hn::IfThenElse(inside, hn::MulAdd(along_u, u.z, hn::MulSub(along_v, v.z, contact.z)), never());
    }

    std::array<glm::vec4, 3> matrix_;
    float radius_;
    float unscale_;
};

}  // namespace hitlab::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
