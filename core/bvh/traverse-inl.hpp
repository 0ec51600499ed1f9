// Depth-first BVH traversal, and the line and point tests that order it.

#if defined(HITLAB_BVH_TRAVERSE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef HITLAB_BVH_TRAVERSE_INL
#undef HITLAB_BVH_TRAVERSE_INL
#else
#define HITLAB_BVH_TRAVERSE_INL
#endif

#include <hwy/cache_control.h>

#include <bit>

#include "core/base/lanes-inl.hpp"
#include "core/base/memory.hpp"
#include "core/bvh/bvh.hpp"

HWY_BEFORE_NAMESPACE();
namespace hitlab::HWY_NAMESPACE {

static_assert(BvhNode::width == max_lanes);

/// A probe gives each box a sort key, which bounds its distance from below. This is the key of a missed box.
HWY_INLINE Floats no_key() {
    return hn::Set(Lanes(), BvhBox::far);
}

/// A bound on the rounding error of the float kernels, relative to the largest coordinate involved.
inline constexpr double float_error = 0x1p-21;

/// Copies one component at a time. A plain copy loads two, which stalls store forwarding if they were just written.
HWY_INLINE void assign(Vec3& to, const Vec3& from) {
    to.x = from.x;
    to.y = from.y;
    to.z = from.z;
}

/// A line prepared for the float kernels. Floats are too imprecise for a distant origin, so that is first advanced to
/// the tree in doubles.
struct NearLine {
    /// The maximum distance of an origin that stays in place, in multiples of the tree's size.
    static constexpr int farthest = 128;

    Vec3 start;          ///< Relative to the tree's origin.
    double skipped = 0;  ///< The line's parameter at `start`.
    double lost = 0;     ///< The rounding error of advancing to `start`.
    /// How far a float kernel that works from `start` may misplace a point within `margin` of the tree.
    double error;

    HWY_INLINE NearLine(const Bvh& bvh, const Vec3& origin, const Vec3& direction, double margin)
        : start(origin - bvh.origin) {
        const double size = bvh.reach + margin;
        double offset = max_magnitude(start);
        if (HWY_UNLIKELY(offset > farthest * size)) {
            const double speed_squared = length_squared(direction);
            skipped = std::max(0.0, (-dot(start, direction) - 2 * size * std::sqrt(speed_squared)) / speed_squared);
            start += direction * skipped;
            lost = 0x1p-49 * offset;
            offset = max_magnitude(start);
        }
        error = float_error * (offset + size) + lost;
    }
};

/// A value for each axis, padded to a whole SIMD register.
struct alignas(16) AxisValues : std::array<float, 4> {};

/// The conservative slab test of a line against boxes that are widened by a margin. A box's key is the line's parameter
/// on entering it.
class LineProbe {
public:
    LineProbe() = default;
    /// `direction` need not have unit length.
    HWY_INLINE LineProbe(const Bvh& bvh, const Vec3& origin, const Vec3& direction, const Vec3& margin) {
        aim(bvh, origin, direction, margin);
    }

    /// Initialises the probe in place, since copying values that were just written stalls store forwarding.
    HWY_INLINE void aim(const Bvh& bvh, const Vec3& origin, const Vec3& direction, const Vec3& margin) {
        if (HWY_LIKELY(aim_from_near(bvh, origin - bvh.origin, direction, margin))) return;
        const NearLine line(bvh, origin, direction, max_component(margin));
        aim_from_near(bvh, line.start, direction, margin + line.lost);
        key_at_zero_ = 0 - line.skipped;
        min_error_ += line.lost;
    }

    /// `start` is relative to the tree's origin. Returns false if it is too far away for floats.
    HWY_INLINE bool aim_from_near(const Bvh& bvh, const Vec3& start, const Vec3& direction, const Vec3& margin) {
        const Axes d;
        const double size = bvh.reach + max_component(margin);
        const auto sizes = hn::Set(d, static_cast<float>(size));
        // No rate may overflow, also when it is multiplied by a coordinate.
        const auto slowest = hn::MulAdd(sizes, hn::Set(d, 1e-30F), hn::Set(d, 1e-37F));
        unsigned backward = 0, is_near = 0;
        for (int i = 0; i < 4; i += static_cast<int>(hn::MaxLanes(d))) {
            const auto from = lanes_of(start, i), speed = lanes_of(direction, i);
            const auto moving = speed + hn::CopySignToAbs(slowest, speed);
            const auto rate = hn::Set(d, 1.0F) / moving;
            // The first node waits for this setup, so each axis keeps its own error, which saves taking a maximum.
            const auto room = hn::MulAdd(hn::Abs(from) + sizes, hn::Set(d, float{float_error}), lanes_of(margin, i));
            const auto widening = room * hn::Abs(rate);
            hn::Store(from, d, &from_[i]);
            hn::Store(speed, d, &speed_[i]);
            hn::Store(rate, d, &rate_[i]);
            hn::Store(room, d, &room_[i]);
            hn::Store(hn::MulAdd(from, rate, widening), d, &near_shift_[i]);
            hn::Store(hn::MulSub(from, rate, widening), d, &far_shift_[i]);
            backward |= bits_of(hn::Lt(moving, hn::Zero(d)), d) << i;
            is_near |= bits_of(hn::Le(hn::Abs(from), sizes * hn::Set(d, float{NearLine::farthest})), d) << i;
        }
        rows_ = rows_by_signs[backward & 7];
        key_at_zero_ = 0;
        min_error_ = float_error * size;
        return is_near == 15;
    }

    /// Returns the key for a parameter on the caller's line.
    [[nodiscard]] HWY_INLINE float key(double t) const { return static_cast<float>(t + key_at_zero_); }

    /// Passes through a value that is a key already.
    [[nodiscard]] static HWY_INLINE float key(float known) { return known; }

    struct Meeting {
        Floats keys;  ///< Valid only in the lanes of `is_met`.
        hn::Mask<Lanes> is_met;
    };

    /// Tests the boxes from slot `i` on, up to the key `limit`.
    [[nodiscard]] HWY_INLINE Meeting meet(const BvhNode& node, int i, Floats limit) const {
        const Floats enter = entering(node, i);
        const Floats leave = hn::Min(hn::Min(far(node, 0, i), far(node, 1, i)), hn::Min(far(node, 2, i), limit));
        return {enter, hn::Le(enter, leave)};
    }

    /// Returns the keys of the boxes from slot `i` on.
    [[nodiscard]] HWY_INLINE Floats keys(const BvhNode& node, int i) const {
        const Floats enter = entering(node, i);
        const Floats leave = hn::Min(hn::Min(far(node, 0, i), far(node, 1, i)), far(node, 2, i));
        return hn::IfThenElse(hn::Le(enter, leave), enter, no_key());
    }

    /// The point of the line at key 0, relative to the tree's origin.
    [[nodiscard]] const AxisValues& from() const { return from_; }
    [[nodiscard]] Vec3 start() const { return {from_[0], from_[1], from_[2]}; }
    /// The direction, and its reciprocals.
    [[nodiscard]] const AxisValues& speed() const { return speed_; }
    [[nodiscard]] const AxisValues& rate() const { return rate_; }
    /// How far a float kernel that works from start() may misplace a point of the tree.
    [[nodiscard]] double error() const { return float_error * max_magnitude(start()) + min_error_; }
    /// That error plus the margin, for each axis.
    [[nodiscard]] const AxisValues& room() const { return room_; }

private:
    /// The offsets in a node of the planes that the line crosses first and last on each axis.
    struct alignas(32) Rows {
        std::array<std::uint32_t, 3> near, far;
    };
    static constexpr auto rows_by_signs = [] {
        std::array<Rows, 8> table{};
        for (unsigned signs = 0; signs < table.size(); ++signs) {
            for (unsigned axis = 0; axis < 3; ++axis) {
                table[signs].near[axis] = (2 * axis + (signs >> axis & 1)) * BvhNode::width;
                table[signs].far[axis] = table[signs].near[axis] ^ BvhNode::width;
            }
        }
        return table;
    }();

    using AxesInDoubles = hn::CappedTag<double, 4>;
    using Axes = hn::Rebind<float, AxesInDoubles>;

    /// Loads the coordinates from `first` on. They are assembled in registers, since going through memory would stall.
    static HWY_INLINE hn::Vec<Axes> lanes_of(const Vec3& v, int first) {
        const AxesInDoubles d;
        const auto is_before = [&](int axis) HWY_ATTR { return hn::FirstN(d, std::max(axis - first, 0)); };
        return hn::DemoteTo(Axes(), hn::IfThenElse(is_before(1), hn::Set(d, v.x),
                                                   hn::IfThenElse(is_before(2), hn::Set(d, v.y), hn::Set(d, v.z))));
    }

    [[nodiscard]] HWY_INLINE Floats entering(const BvhNode& node, int i) const {
        return hn::Max(hn::Max(near(node, 0, i), near(node, 1, i)), hn::Max(near(node, 2, i), hn::Zero(Lanes())));
    }
    [[nodiscard]] HWY_INLINE Floats near(const BvhNode& node, int axis, int lane) const {
        return crossing(node.planes[0].data() + rows_.near[axis] + lane, rate_[axis], near_shift_[axis]);
    }
    [[nodiscard]] HWY_INLINE Floats far(const BvhNode& node, int axis, int lane) const {
        return crossing(node.planes[0].data() + rows_.far[axis] + lane, rate_[axis], far_shift_[axis]);
    }
    static HWY_INLINE Floats crossing(const float* planes, float rate, float shift) {
        return hn::MulSub(hn::Load(Lanes(), planes), hn::Set(Lanes(), rate), hn::Set(Lanes(), shift));
    }

    Rows rows_;
    AxisValues rate_, near_shift_, far_shift_, from_, speed_, room_;
    /// This is added and not subtracted, so that a distance of -0 has a key that sorts as 0.
    double key_at_zero_;
    double min_error_;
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

/// The unvisited children of a node. Each is one integer, its rank: the bits of its key, which sort as the key does,
/// with its slot in the low three. So the minimum says both whether to continue and where, and nothing is sorted.
class Waiting {
public:
    /// Returns the highest rank whose key is within `limit`.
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

    /// Removes the lowest rank and returns it.
    HWY_INLINE std::int32_t take_first() {
        Ints least = ranks_[0];
        for (int i = 1; i < vectors; ++i) least = hn::Min(least, ranks_[i]);
        least = hn::MinOfLanes(IntLanes(), least);
        for (Ints& ranks : ranks_) ranks = hn::IfThenElse(hn::Eq(ranks, least), hn::Set(IntLanes(), 0x7fffffff), ranks);
        return hn::GetLane(least);
    }

    /// Returns a bit for each slot whose rank is within `limit`.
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

/// The default prefetch policy, which does nothing.
struct NoPrefetch {
    void operator()(std::uint32_t /*child*/) const {}
};

/// Prefetches a child's first cache lines, in a tree whose leaf `n` lies `n * leaf_step` bytes from `leaves`.
class ChildPrefetch {
public:
    ChildPrefetch() = default;
    ChildPrefetch(const Bvh& bvh, const void* leaves, std::size_t leaf_step)
        : starts_{reinterpret_cast<const char*>(bvh.nodes.data()), static_cast<const char*>(leaves)},
          steps_{sizeof(BvhNode), leaf_step} {}

    HWY_INLINE void operator()(std::uint32_t child) const {
        // Use a table, since a branch on whether it is a leaf could not be predicted.
        const char* bytes = starts_[child >> 31] + (child & ~BvhNode::leaf_bit) * steps_[child >> 31];
        HWY_UNROLL(4)
        for (std::size_t line = 0; line < 4; ++line) hwy::Prefetch(bytes + line * cache_line);
    }

private:
    std::array<const char*, 2> starts_;
    std::array<std::size_t, 2> steps_;
};

/// Calls `visit(leaf)` for the leaves that `probe` finds within `limit`, the nearest of each node first. `visit`
/// returns the new limit; -infinity ends the traversal. `tally.node()` is called for each node tested.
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
        // Always store the node, and keep it only if a child is left: a branch on that could not be predicted.
        waiting_above[depth] = waiting;
        nodes_above[depth] = node;

        depth += static_cast<std::size_t>((slots & (slots - 1)) != 0);
    }
}

/// Calls `visit(leaf)` for every leaf within `limit`. The limit never shrinks, so sorting a node's children would not
/// pay. They are only visited from the nearer end of the node, which is sorted order when they lie in a row, as they do
/// when a line meets many.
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
