// Float tests of a moving capsule or box against eight boxes, or eight triangles, at once. All use separating axes: two
// shapes cannot touch before their projections on any axis do. So a poor axis only culls less, and rounding matters
// only in the projections, which are widened by it.

#if defined(HITLAB_QUERY_SHAPE_FILTERS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef HITLAB_QUERY_SHAPE_FILTERS_INL
#undef HITLAB_QUERY_SHAPE_FILTERS_INL
#else
#define HITLAB_QUERY_SHAPE_FILTERS_INL
#endif

#include "core/geometry/shape_sweep.hpp"
#include "core/query/leaf_filters-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace hitlab::HWY_NAMESPACE {

/// Returns a shape's extent along each axis of a space. `arms` are the shape's own axes in that space.
HWY_INLINE Vec3 reach_in(const QueryShape& shape, const Mat3& arms) {
    const Vec3 core =
        absolute(arms[0]) * shape.half.x + absolute(arms[1]) * shape.half.y + absolute(arms[2]) * shape.half.z;
    if (!shape.is_round()) return core;
    return core + sqrt(arms[0] * arms[0] + arms[1] * arms[1] + arms[2] * arms[2]) * shape.radius;
}

/// The transform from a tree's space into the axes of a moving shape, in world units.
struct ShapeSpace {
    HWY_INLINE ShapeSpace(const ShapeSweep& moving, const Mat3& from_tree, const LineProbe& line)
        : sweep(moving), linear(transpose(moving.shape().axes) * from_tree), offset(-(linear * line.start())) {
        const double gain = max_component(absolute(linear[0]) + absolute(linear[1]) + absolute(linear[2]));
        error = 4 * line.error() * gain;
    }

    const ShapeSweep& sweep;
    Mat3 linear;
    Vec3 offset;  ///< Puts the shape's centre at the origin when the line's key is 0.
    double error;
};

/// A LineProbe that also culls boxes along the shape's own axes. That matters for boxes smaller than the shape.
class ShapeProbe {
public:
    HWY_INLINE ShapeProbe(const LineProbe& line, const ShapeSpace& space) : line_(line) {
        const QueryShape& shape = space.sweep.shape();
        for (int axis = 0; axis < 3; ++axis) {
            const double speed = space.sweep.heading()[axis];
            const double rate = 1 / (speed + std::copysign(1e-12, speed));
            const double widening = (shape.half[axis] + shape.radius + space.error) * std::abs(rate);
            Slab& slab = slabs_[axis];
            slab.enter = static_cast<float>(space.offset[axis] * rate - widening);
            slab.leave = static_cast<float>(space.offset[axis] * rate + widening);
            for (std::size_t i = 0; i < 3; ++i) {
                slab.rate[i] = static_cast<float>(space.linear[static_cast<int>(i)][axis] * rate);
                slab.near_row[i] = 2 * i + static_cast<std::size_t>(std::signbit(slab.rate[i]));
            }
        }
    }

    [[nodiscard]] HWY_INLINE float key(double t) const { return line_.key(t); }

    [[nodiscard]] HWY_INLINE Floats keys(const BvhNode& node, int i) const {
        const Lanes d;
        Floats enter = line_.keys(node, i);
        Floats leave = no_key();
        HWY_UNROLL(3)
        for (const Slab& slab : slabs_) {
            Floats first = hn::Set(d, slab.enter), last = hn::Set(d, slab.leave);
            HWY_UNROLL(3)
            for (std::size_t k = 0; k < 3; ++k) {
                const Floats rate = hn::Set(d, slab.rate[k]);
                first = hn::MulAdd(hn::Load(d, &node.planes[slab.near_row[k]][i]), rate, first);
                last = hn::MulAdd(hn::Load(d, &node.planes[slab.near_row[k] ^ 1][i]), rate, last);
            }
            // An unused slot can give NaN here. It ends with no_key(), whichever operand Min and Max then return.
            enter = hn::Max(first, enter);
            leave = hn::Min(last, leave);
        }
        return hn::IfThenElse(hn::Le(enter, leave), enter, no_key());
    }

private:
    struct Slab {
        std::array<float, 3> rate;
        std::array<std::size_t, 3> near_row;
        float enter, leave;
    };

    const LineProbe& line_;
    std::array<Slab, 3> slabs_;
};

/// Gives each triangle of a leaf a lower bound on its contact key. For a box it is exact but for rounding.
class ShapeFilter {
public:
    HWY_INLINE explicit ShapeFilter(const ShapeSpace& space) : heading_(space.sweep.heading()) {
        // Lengths are scaled to about 1, since a normal's length takes them to the fourth power.
        const double scale = float_error / space.error;
        for (int row = 0; row < 3; ++row) {
            const Mat3& m = space.linear;
            matrix_[row] = glm::dvec4(m[0][row], m[1][row], m[2][row], space.offset[row]) * scale;
        }
        half_ = (space.sweep.shape().half + space.error) * scale;
        radius_ = static_cast<float>(space.sweep.shape().radius * scale);
        scale_ = static_cast<float>(scale);
    }

    /// Returns a bit for each triangle that may be hit at a key of at most `limit`, with lower bounds in `keys`.
    HWY_INLINE unsigned candidates(const Leaf& leaf, float limit, float* keys) const {
        const LeafVertices vertices(leaf, matrix_);
        unsigned kept = 0;
        for (int i = 0; i < static_cast<int>(leaf.count()); i += lane_count) {
            const Triangles corners = vertices.triangles(leaf, i);
            Span span{hn::Zero(Lanes()), hn::Set(Lanes(), std::min(limit * scale_, 1e30F))};
            along_own_axes(corners, span);
            if ((span.open() << i & leaf.lanes()) == 0) continue;
            if (radius_ > 0) {
                across_capsule(corners, span);
            } else {
                across_box(corners, span);
            }
            hn::Store(span.enter / hn::Set(Lanes(), scale_), Lanes(), keys + i);
            kept |= span.open() << i;
        }
        return kept & leaf.lanes();
    }

private:
    /// The keys between which no axis so far separates the shape from each triangle.
    struct Span {
        Floats enter, leave;

        [[nodiscard]] HWY_INLINE unsigned open() const { return bits_of(hn::Le(enter, leave)); }

        /// The triangles project to `a`, `b` and `c`. The shape's projection has the radius `reach` and moves at
        /// `speed`.
        HWY_INLINE void narrow(Floats a, Floats b, Floats c, Floats reach, Floats speed) {
            // An axis of no length gives a span from far below zero to far above.
            const Floats widened = reach + splat(1e-20);
            const Floats rate = splat(1) / (speed + hn::CopySignToAbs(splat(1e-32), speed));
            const Floats first = (min3(a, b, c) - widened) * rate, second = (max3(a, b, c) + widened) * rate;
            enter = hn::Max(enter, hn::Min(first, second));
            leave = hn::Min(leave, hn::Max(first, second));
        }
    };

    static HWY_INLINE Floats all(float value) { return hn::Set(Lanes(), value); }

    HWY_INLINE void along_own_axes(const Triangles& t, Span& span) const {
        span.narrow(t[0].x, t[1].x, t[2].x, all(half_.x + radius_), all(heading_.x));
        span.narrow(t[0].y, t[1].y, t[2].y, all(half_.y + radius_), all(heading_.y));
        span.narrow(t[0].z, t[1].z, t[2].z, all(half_.z + radius_), all(heading_.z));
    }

    template <bool Round>
    HWY_INLINE void along(const Points& axis, const Triangles& t, Span& span) const {
        Floats reach =
            dot_xyz({hn::Abs(axis.x), hn::Abs(axis.y), hn::Abs(axis.z)}, {all(half_.x), all(half_.y), all(half_.z)});
        // The addend keeps the length from being too short where its square would underflow.
        if constexpr (Round) reach = hn::MulAdd(hn::Sqrt(dot_xyz(axis, axis) + splat(1e-36)), all(radius_), reach);
        span.narrow(dot_xyz(t[0], axis), dot_xyz(t[1], axis), dot_xyz(t[2], axis), reach,
                    dot_xyz(axis, {all(heading_.x), all(heading_.y), all(heading_.z)}));
    }

    /// Tests each edge's cross product with one axis of the shape, which lies in the plane of the axes `U` and `V`.
    template <bool Round, int U, int V>
    HWY_INLINE void across_edges(const Triangles& t, Span& span) const {
        constexpr std::array members{&Points::x, &Points::y, &Points::z};
        constexpr auto u = members[U], v = members[V];
        HWY_UNROLL(3)
        for (int i = 0; i < 3; ++i) {
            const Points &start = t[i], &end = t[(i + 1) % 3], &opposite = t[(i + 2) % 3];
            const Floats along_u = end.*v - start.*v, along_v = start.*u - end.*u;
            const auto shadow = [&](Floats x, Floats y) HWY_ATTR { return hn::MulAdd(x, along_u, y * along_v); };
            Floats reach = hn::MulAdd(hn::Abs(along_u), all(half_[U]), hn::Abs(along_v) * all(half_[V]));
            if constexpr (Round)
                reach = hn::MulAdd(hn::Sqrt(shadow(along_u, along_v) + splat(1e-36)), all(radius_), reach);
            const Floats edge = shadow(start.*u, start.*v);
            span.narrow(edge, edge, shadow(opposite.*u, opposite.*v), reach,
                        shadow(all(heading_[U]), all(heading_[V])));
        }
    }

    HWY_INLINE void across_box(const Triangles& t, Span& span) const {
        along<false>(normal_of(t), t, span);
        if (span.open() == 0) return;
        across_edges<false, 1, 2>(t, span);
        across_edges<false, 2, 0>(t, span);
        across_edges<false, 0, 1>(t, span);
    }

    HWY_INLINE void across_capsule(const Triangles& t, Span& span) const {
        along<true>(normal_of(t), t, span);
        if (span.open() == 0) return;
        across_edges<true, 2, 0>(t, span);
        // A capsule has no finite set of axes. A good one runs from its core, at the entry so far, to each corner.
        HWY_UNROLL(3)
        for (const Points& corner : t) {
            const Floats height = hn::NegMulAdd(span.enter, all(heading_.y), corner.y);
            const Floats beyond = height - hn::Min(hn::Max(height, all(-half_.y)), all(half_.y));
            const Floats ahead = hn::NegMulAdd(hn::Min(span.enter, all(1e3F)), all(heading_.x), corner.x);
            along<true>({ahead, hn::Min(hn::Max(beyond, all(-1e3F)), all(1e3F)), corner.z}, t, span);
        }
    }

    std::array<glm::vec4, 3> matrix_;
    glm::vec3 heading_;
    glm::vec3 half_;
    float radius_;
    float scale_;
};

}  // namespace hitlab::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
