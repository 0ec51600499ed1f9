// The one traversal that every query takes, and the two box tests that steer it.
// Compiled once for each SIMD target: the guard below is Highway's, and lets each pass through.

#if defined(HITLAB_BVH_TRAVERSE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef HITLAB_BVH_TRAVERSE_INL
#undef HITLAB_BVH_TRAVERSE_INL
#else
#define HITLAB_BVH_TRAVERSE_INL
#endif

#include <hwy/highway.h>

#include <bit>

#include "core/bvh/bvh.hpp"

HWY_BEFORE_NAMESPACE();
namespace hitlab::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// Eight floats where the target has them; loops step by `lane_count`.
using Lanes = hn::CappedTag<float, BvhNode::width>;
using Floats = hn::Vec<Lanes>;
inline constexpr int lane_count = static_cast<int>(hn::MaxLanes(Lanes()));

HWY_INLINE Floats splat(double value) {
    return hn::Set(Lanes(), static_cast<float>(value));
}

HWY_INLINE unsigned bits_of(hn::Mask<Lanes> mask) {
    std::array<std::uint8_t, 8> bytes{};
    hn::StoreMaskBits(Lanes(), mask, bytes.data());
    return bytes[0];
}

/// A bound on the rounding error of the float kernels, relative to the largest coordinate involved.
inline constexpr double float_error = 0x1p-21;

/// Finds the boxes that a line meets, each widened by a margin. A box's key is the line's parameter on entering it.
/// It errs only toward reporting a box.
class LineProbe {
public:
    /// `direction` need not have unit length.
    HWY_INLINE LineProbe(const Bvh& bvh, const Vec3& origin, const Vec3& direction, const Vec3& margin)
        : start_(origin - bvh.origin) {
        // Floats cannot aim from far away, so a distant origin first moves up to the tree, in doubles.
        const double size = bvh.reach + max_component(margin);
        double offset = max_magnitude(start_);
        if (offset > 32 * size) {
            const double speed_squared = length_squared(direction);
            skipped_ = std::max(0.0, (-dot(start_, direction) - 2 * size * std::sqrt(speed_squared)) / speed_squared);
            start_ += direction * skipped_;
            offset = max_magnitude(start_);
        }
        error_ = float_error * (offset + size);
        const auto slowest = static_cast<float>(1e-12 * max_magnitude(direction));
        for (int axis = 0; axis < 3; ++axis) {
            const auto speed = static_cast<float>(direction[axis]);
            const float rate = std::copysign(1 / std::max(std::abs(speed), slowest), speed);
            const float widening = static_cast<float>(margin[axis] + error_) * std::abs(rate);
            const float shift = static_cast<float>(start_[axis]) * rate;
            near_plane_[axis] = 2 * axis + static_cast<int>(std::signbit(speed));
            rate_[axis] = hn::Set(Lanes(), rate);
            near_shift_[axis] = hn::Set(Lanes(), shift + widening);
            far_shift_[axis] = hn::Set(Lanes(), shift - widening);
        }
    }

    /// The key that stands for a parameter on the caller's line.
    [[nodiscard]] HWY_INLINE float key(double t) const { return static_cast<float>(t - skipped_); }

    /// A bit for each box whose key is at most `limit`.
    HWY_INLINE unsigned test(const BvhNode& node, float limit, float* keys) const {
        unsigned hits = 0;
        for (int i = 0; i < BvhNode::width; i += lane_count) {
            const Floats enter =
                hn::Max(hn::Max(near(node, 0, i), near(node, 1, i)), hn::Max(near(node, 2, i), hn::Zero(Lanes())));
            const Floats leave =
                hn::Min(hn::Min(far(node, 0, i), far(node, 1, i)), hn::Min(far(node, 2, i), hn::Set(Lanes(), limit)));
            hn::Store(enter, Lanes(), keys + i);
            hits |= bits_of(hn::Le(enter, leave)) << i;
        }
        return hits;
    }

    /// The point of the line at key 0, relative to the tree's origin.
    [[nodiscard]] const Vec3& start() const { return start_; }
    /// How far a float kernel that works from start() may misplace a point of the tree.
    [[nodiscard]] double error() const { return error_; }

private:
    [[nodiscard]] HWY_INLINE Floats near(const BvhNode& node, int axis, int lane) const {
        return hn::MulSub(hn::Load(Lanes(), &node.planes[near_plane_[axis]][lane]), rate_[axis], near_shift_[axis]);
    }
    [[nodiscard]] HWY_INLINE Floats far(const BvhNode& node, int axis, int lane) const {
        return hn::MulSub(hn::Load(Lanes(), &node.planes[near_plane_[axis] ^ 1][lane]), rate_[axis], far_shift_[axis]);
    }

    std::array<Floats, 3> rate_, near_shift_, far_shift_;
    std::array<std::size_t, 3> near_plane_;
    Vec3 start_;
    double skipped_ = 0;
    double error_;
};

/// Finds the boxes near a point. A box's key is at most its distance.
class PointProbe {
public:
    /// One unit of the caller's distances is at most `stretch` units in the tree.
    HWY_INLINE PointProbe(const Bvh& bvh, const Vec3& point, double stretch) : stretch_(stretch) {
        const Vec3 local = point - bvh.origin;
        error_ = float_error * (max_magnitude(local) + bvh.reach);
        for (int axis = 0; axis < 3; ++axis) point_[axis] = splat(local[axis]);
    }

    [[nodiscard]] HWY_INLINE float key(double distance) const {
        // Finite, so that an unused slot, which is infinitely far, never passes.
        return static_cast<float>(std::min(distance * stretch_ + 2 * error_, 1e30));
    }

    HWY_INLINE unsigned test(const BvhNode& node, float limit, float* keys) const {
        unsigned hits = 0;
        for (int i = 0; i < BvhNode::width; i += lane_count) {
            Floats sum = hn::Zero(Lanes());
            for (std::size_t axis = 0; axis < 3; ++axis) {
                const Floats below = hn::Load(Lanes(), &node.planes[2 * axis][i]) - point_[axis];
                const Floats above = point_[axis] - hn::Load(Lanes(), &node.planes[2 * axis + 1][i]);
                const Floats gap = hn::Max(hn::Max(below, above), hn::Zero(Lanes()));
                sum = hn::MulAdd(gap, gap, sum);
            }
            const Floats distance = hn::Sqrt(sum);
            hn::Store(distance, Lanes(), keys + i);
            hits |= bits_of(hn::Le(distance, hn::Set(Lanes(), limit))) << i;
        }
        return hits;
    }

private:
    std::array<Floats, 3> point_;
    double stretch_;
    double error_;
};

/// Calls `visit(leaf)` for the leaves that `probe` finds within `limit`, roughly the nearest first. `visit` returns
/// the limit from then on; -infinity ends the walk. `tally.node()` is called for each node tested.
template <class Probe, class Tally, class Visit>
HWY_INLINE void traverse(const Bvh& bvh, const Probe& probe, double limit, Tally& tally, const Visit& visit) {
    struct Pending {
        std::uint32_t child;
        float key;
    };
    std::array<Pending, Bvh::max_depth*(BvhNode::width - 1) + 1> stack;
    Pending* top = stack.data();
    const BvhNode* nodes = bvh.nodes.data();
    float key_limit = probe.key(limit);
    std::uint32_t current = 0;
    for (;;) {
        if (current & BvhNode::leaf_bit) {
            key_limit = probe.key(visit(current & ~BvhNode::leaf_bit));
        } else {
            tally.node();
            const BvhNode& node = nodes[current];
            HWY_ALIGN_MAX std::array<float, BvhNode::width> keys;
            unsigned hits = probe.test(node, key_limit, keys.data());
            if (hits != 0) {
                int slot = std::countr_zero(hits);
                hits &= hits - 1;
                current = node.children[slot];
                if (hits == 0) continue;
                Pending* const bottom = top;
                *top++ = {current, keys[slot]};
                do {
                    slot = std::countr_zero(hits);
                    hits &= hits - 1;
                    Pending* place = top++;
                    for (; place > bottom && place[-1].key < keys[slot]; --place) *place = place[-1];
                    *place = {node.children[slot], keys[slot]};
                } while (hits != 0);
                current = (--top)->child;
                continue;
            }
        }
        do {
            if (top == stack.data()) return;
            --top;
        } while (top->key > key_limit);
        current = top->child;
    }
}

}  // namespace hitlab::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
