// The traversal that every query takes, and the two box tests that steer it.
// Compiled once for each SIMD target: the guard below is Highway's, and lets each pass through.

#if defined(HITLAB_BVH_TRAVERSE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef HITLAB_BVH_TRAVERSE_INL
#undef HITLAB_BVH_TRAVERSE_INL
#else
#define HITLAB_BVH_TRAVERSE_INL
#endif

#include <hwy/cache_control.h>
#include <hwy/highway.h>

#include <bit>

#include "core/bvh/bvh.hpp"

HWY_BEFORE_NAMESPACE();
namespace hitlab::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// Eight floats where the target has them; loops step by `lane_count`.
using Lanes = hn::CappedTag<float, BvhNode::width>;
using Floats = hn::Vec<Lanes>;
using IntLanes = hn::RebindToSigned<Lanes>;
using Ints = hn::Vec<IntLanes>;
inline constexpr int lane_count = static_cast<int>(hn::MaxLanes(Lanes()));

HWY_INLINE Floats splat(double value) {
    return hn::Set(Lanes(), static_cast<float>(value));
}

HWY_INLINE unsigned bits_of(hn::Mask<Lanes> mask) {
    std::array<std::uint8_t, 8> bytes{};
    hn::StoreMaskBits(Lanes(), mask, bytes.data());
    return bytes[0];
}

/// Probes give each box a key, which says how soon it matters. This is the key of one that does not.
HWY_INLINE Floats no_key() {
    return hn::Set(Lanes(), BvhBox::far);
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
        const auto set_axis = [&](std::size_t axis, double from, double along, double widened) HWY_ATTR {
            const auto speed = static_cast<float>(along);
            const float rate = 1 / (speed + std::copysign(slowest, speed));
            const float widening = static_cast<float>(widened + error_) * std::abs(rate);
            const float shift = static_cast<float>(from) * rate;
            const auto backward = static_cast<std::size_t>(std::signbit(speed));
            near_row_[axis] = (2 * axis + backward) * BvhNode::width;
            far_row_[axis] = (2 * axis + 1 - backward) * BvhNode::width;
            rate_[axis] = hn::Set(Lanes(), rate);
            near_shift_[axis] = hn::Set(Lanes(), shift + widening);
            far_shift_[axis] = hn::Set(Lanes(), shift - widening);
        };
        set_axis(0, start_.x, direction.x, margin.x);
        set_axis(1, start_.y, direction.y, margin.y);
        set_axis(2, start_.z, direction.z, margin.z);
    }

    /// The key that stands for a parameter on the caller's line.
    [[nodiscard]] HWY_INLINE float key(double t) const { return static_cast<float>(t - skipped_); }

    /// Of the boxes from slot `i` on.
    [[nodiscard]] HWY_INLINE Floats keys(const BvhNode& node, int i) const {
        const Floats enter =
            hn::Max(hn::Max(near(node, 0, i), near(node, 1, i)), hn::Max(near(node, 2, i), hn::Zero(Lanes())));
        const Floats leave = hn::Min(hn::Min(far(node, 0, i), far(node, 1, i)), far(node, 2, i));
        return hn::IfThenElse(hn::Le(enter, leave), enter, no_key());
    }

    /// The point of the line at key 0, relative to the tree's origin.
    [[nodiscard]] const Vec3& start() const { return start_; }
    /// How far a float kernel that works from start() may misplace a point of the tree.
    [[nodiscard]] double error() const { return error_; }

private:
    [[nodiscard]] HWY_INLINE Floats near(const BvhNode& node, int axis, int lane) const {
        return hn::MulSub(hn::Load(Lanes(), node.planes[0].data() + near_row_[axis] + lane), rate_[axis],
                          near_shift_[axis]);
    }
    [[nodiscard]] HWY_INLINE Floats far(const BvhNode& node, int axis, int lane) const {
        return hn::MulSub(hn::Load(Lanes(), node.planes[0].data() + far_row_[axis] + lane), rate_[axis],
                          far_shift_[axis]);
    }

    std::array<Floats, 3> rate_, near_shift_, far_shift_;
    std::array<std::size_t, 3> near_row_, far_row_;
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
        return static_cast<float>(distance * stretch_ + 2 * error_);
    }

    [[nodiscard]] HWY_INLINE Floats keys(const BvhNode& node, int i) const {
        Floats sum = hn::Zero(Lanes());
        for (std::size_t axis = 0; axis < 3; ++axis) {
            const Floats below = hn::Load(Lanes(), &node.planes[2 * axis][i]) - point_[axis];
            const Floats above = point_[axis] - hn::Load(Lanes(), &node.planes[2 * axis + 1][i]);
            const Floats gap = hn::Max(hn::Max(below, above), hn::Zero(Lanes()));
            sum = hn::MulAdd(gap, gap, sum);
        }
        return hn::Sqrt(sum);
    }

private:
    std::array<Floats, 3> point_;
    double stretch_;
    double error_;
};

/// The children of a node that are still to be visited. Each is one integer: the bits of its key, which order as the
/// key does, with its slot in the last three. So the least of them says both whether to go on and where, and nothing
/// is ever sorted.
class Waiting {
public:
    /// What ranks the same as the largest key that is within `limit`.
    static HWY_INLINE std::int32_t rank_of(float limit) {
        return std::min(std::bit_cast<std::int32_t>(limit), finite) | slot_bits;
    }
    static HWY_INLINE int slot_of(std::int32_t rank) { return rank & slot_bits; }

    template <class Probe>
    HWY_INLINE void fill(const Probe& probe, const BvhNode& node) {
        for (int i = 0; i < vectors; ++i) {
            const Ints bits = hn::BitCast(IntLanes(), probe.keys(node, i * lane_count));
            ranks_[i] = hn::Or(hn::And(bits, hn::Set(IntLanes(), 0x7fffffff & ~slot_bits)),
                               hn::Iota(IntLanes(), i * lane_count));
        }
    }

    /// Removes the least rank and returns it.
    HWY_INLINE std::int32_t take_first() {
        Ints least = ranks_[0];
        for (int i = 1; i < vectors; ++i) least = hn::Min(least, ranks_[i]);
        least = hn::MinOfLanes(IntLanes(), least);
        for (Ints& ranks : ranks_) ranks = hn::IfThenElse(hn::Eq(ranks, least), hn::Set(IntLanes(), 0x7fffffff), ranks);
        return hn::GetLane(least);
    }

    /// A bit for each slot whose rank is within `limit`.
    [[nodiscard]] HWY_INLINE unsigned within(std::int32_t limit) const {
        unsigned slots = 0;
        for (int i = 0; i < vectors; ++i)
            slots |= bits_of(hn::RebindMask(Lanes(), hn::Lt(ranks_[i], hn::Set(IntLanes(), limit + 1))))
                     << i * lane_count;
        return slots;
    }

private:
    static constexpr int vectors = BvhNode::width / lane_count;
    static constexpr std::int32_t slot_bits = BvhNode::width - 1;
    static constexpr std::int32_t finite = 0x7f000000;

    std::array<Ints, vectors> ranks_;
};

/// Fetches a child's first cache lines ahead of their use. The default does nothing.
struct NoPrefetch {
    void operator()(std::uint32_t /*child*/) const {}
};

/// For a tree whose leaf `n` lies `n * leaf_step` bytes from `leaves`.
class ChildPrefetch {
public:
    ChildPrefetch(const Bvh& bvh, const void* leaves, std::size_t leaf_step)
        : starts_{reinterpret_cast<const char*>(bvh.nodes.data()), static_cast<const char*>(leaves)},
          steps_{sizeof(BvhNode), leaf_step} {}

    HWY_INLINE void operator()(std::uint32_t child) const {
        // By table, since a branch on whether it is a leaf could not be predicted.
        const char* bytes = starts_[child >> 31] + (child & ~BvhNode::leaf_bit) * steps_[child >> 31];
        HWY_UNROLL(6)
        for (std::size_t line = 0; line < 6; ++line) hwy::Prefetch(bytes + 64 * line);
    }

private:
    std::array<const char*, 2> starts_;
    std::array<std::size_t, 2> steps_;
};

/// Calls `visit(leaf)` for the leaves that `probe` finds within `limit`, the nearest of each node first. `visit`
/// returns the limit from then on; -infinity ends the walk. `tally.node()` is called for each node tested.
template <class Probe, class Tally, class Visit, class Prefetch = NoPrefetch>
HWY_INLINE void traverse(const Bvh& bvh, const Probe& probe, double limit, Tally& tally, const Visit& visit,
                         const Prefetch& prefetch = {}) {
    std::array<Waiting, Bvh::max_depth + 1> waiting_above;
    std::array<const BvhNode*, Bvh::max_depth + 1> nodes_above;

    std::size_t depth = 0;
    const BvhNode* const nodes = bvh.nodes.data();
    std::int32_t last_rank = Waiting::rank_of(probe.key(limit));
    for (std::uint32_t current = 0;;) {
        const BvhNode* node = nullptr;
        Waiting waiting;
        unsigned slots = 0;
        if (current & BvhNode::leaf_bit) {
            last_rank = Waiting::rank_of(probe.key(visit(current & ~BvhNode::leaf_bit)));
        } else {
            tally.node();
            node = nodes + current;
            waiting.fill(probe, *node);
            slots = waiting.within(last_rank);
            if (slots != 0) {
                prefetch(node->children[std::countr_zero(slots)]);
                prefetch(node->children[std::bit_width(slots) - 1]);
            }
        }
        while (slots == 0) {
            if (depth == 0) return;
            waiting = waiting_above[--depth];
            node = nodes_above[depth];
            slots = waiting.within(last_rank);
        }
        current = node->children[Waiting::slot_of(waiting.take_first())];
        // Always stored, but kept only if a child is left: a branch on that could not be predicted.
        waiting_above[depth] = waiting;
        nodes_above[depth] = node;

        depth += static_cast<std::size_t>((slots & (slots - 1)) != 0);
    }
}

/// Calls `visit(leaf)` for every leaf within `limit`. With no limit to shrink, sorting a node's children would not pay.
/// They are only taken from their nearer end, which is in order where they lie in a row, as they do where a line meets
/// many.
template <class Probe, class Tally, class Visit>
HWY_INLINE void traverse_all(const Bvh& bvh, const Probe& probe, double limit, Tally& tally, const Visit& visit) {
    std::array<std::uint32_t, Bvh::max_depth*(BvhNode::width - 1) + 1> stack;
    std::size_t size = 0;
    const Floats last_key = hn::Set(Lanes(), std::min(probe.key(limit), 1e38F));
    for (stack[size++] = 0; size > 0;) {
        const std::uint32_t current = stack[--size];
        if (current & BvhNode::leaf_bit) {
            visit(current & ~BvhNode::leaf_bit);
            continue;
        }
        tally.node();
        const BvhNode& node = bvh.nodes[current];
        HWY_ALIGN_MAX std::array<float, BvhNode::width> keys;
        unsigned slots = 0;
        for (int i = 0; i < BvhNode::width; i += lane_count) {
            const Floats some = probe.keys(node, i);
            hn::Store(some, Lanes(), keys.data() + i);
            slots |= bits_of(hn::Le(some, last_key)) << i;
        }
        if (slots == 0) continue;
        const std::size_t count = std::popcount(slots);
        const bool rises = keys[std::countr_zero(slots)] <= keys[std::bit_width(slots) - 1];
        std::size_t place = size + (rises ? count - 1 : 0);
        for (const std::size_t step = rises ? -1 : 1; slots != 0; slots &= slots - 1, place += step)
            stack[place] = node.children[std::countr_zero(slots)];
        size += count;
    }
}

}  // namespace hitlab::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
