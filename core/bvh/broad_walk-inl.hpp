// The broad-phase traversal of a world's BVH by a line. Objects' boxes overlap and are mostly empty, so a line opens
// ten nodes or more, and in traverse() each test would wait for the one before it.

#if defined(HITLAB_BVH_BROAD_WALK_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef HITLAB_BVH_BROAD_WALK_INL
#undef HITLAB_BVH_BROAD_WALK_INL
#else
#define HITLAB_BVH_BROAD_WALK_INL
#endif

#include <utility>

#include "core/bvh/traverse-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace hitlab::HWY_NAMESPACE {

/// The packed lane indices for each lane mask. Highway's own Compress copies its table to the stack on every call.
inline constexpr auto packed_lanes = [] {
    std::array<std::array<std::uint8_t, lane_count>, 1 << lane_count> table{};
    for (unsigned lanes = 0; lanes < table.size(); ++lanes) {
        for (unsigned rest = lanes, place = 0; rest != 0; rest &= rest - 1)
            table[lanes][place++] = static_cast<std::uint8_t>(std::countr_zero(rest));
    }
    return table;
}();

HWY_INLINE Ints load_children(const std::uint32_t* children) {
    return hn::BitCast(IntLanes(), hn::LoadU(hn::RebindToUnsigned<Lanes>(), children));
}

/// A list of pending children and their keys. Its owner keeps its size.
template <std::size_t Capacity>
struct ChildList {
    std::array<std::uint32_t, Capacity + lane_count> children;
    std::array<float, Capacity + lane_count> keys;

    /// Writes the chosen lanes from `size` on, and garbage after them. Returns the new size.
    HWY_INLINE std::size_t append(std::size_t size, unsigned lanes, Ints some_children, Floats their_keys) {
        const hn::Rebind<std::uint8_t, Lanes> bytes;
        const hn::RebindToUnsigned<Lanes> words;
        const Ints order = hn::PromoteTo(IntLanes(), hn::LoadU(bytes, packed_lanes[lanes].data()));
        hn::StoreU(hn::BitCast(words, hn::TableLookupLanes(some_children, hn::IndicesFromVec(IntLanes(), order))),
                   words, &children[size]);
        hn::StoreU(hn::TableLookupLanes(their_keys, hn::IndicesFromVec(Lanes(), order)), Lanes(), &keys[size]);
        return size + std::popcount(lanes);
    }

    /// Appends the entries of `list`, from `first` to `last`, whose keys are within `limit`.
    template <class Other>
    HWY_INLINE std::size_t append_within(std::size_t size, const Other& list, std::size_t first, std::size_t last,
                                         float limit) {
        for (std::size_t i = first; i < last; i += lane_count) {
            const Floats some_keys = hn::LoadU(Lanes(), &list.keys[i]);
            const unsigned used = (1U << std::min<std::size_t>(last - i, lane_count)) - 1;
            size = append(size, bits_of(hn::Le(some_keys, hn::Set(Lanes(), limit))) & used,
                          load_children(&list.children[i]), some_keys);
        }
        return size;
    }
};

/// A round tests some dozens of nodes breadth-first and without a branch, so that their tests overlap in the processor.
/// Only then are its leaves and its untested nodes visited, in the order of their keys. Each such node starts a new
/// round, whose candidates are stacked on those of the last.
class BroadWalk {
public:
    static constexpr std::uint32_t end = BvhNode::unused;

    template <class Tally, class Prefetch>
    HWY_INLINE void spread(const Bvh& bvh, std::uint32_t root, const LineProbe& line, float limit, Tally& tally,
                           const Prefetch& prefetch) {
        ChildList<max_a_round> queue;
        queue.children[0] = root;
        std::size_t head = 0, tail = 1, size = size_;
        const BvhNode* const nodes = bvh.nodes.data();
        const bool is_large = bvh.nodes.size() > max_nodes_in_one_round;
        const std::size_t max_nodes = size >= room || (is_large && root == 0) ? 1 : nodes_a_round;
        firsts_[rounds_++] = static_cast<std::uint16_t>(first_);
        first_ = size;
        do {
            tally.node();
            const BvhNode& node = nodes[queue.children[head]];
            for (int i = 0; i < BvhNode::width; i += lane_count) {
                const auto [keys, is_met] = line.meet(node, i, hn::Set(Lanes(), limit));
                const Ints children = load_children(&node.children[i]);
                const unsigned met = bits_of(is_met);
                const unsigned leaves = bits_of(hn::Lt(children, hn::Zero(IntLanes())), IntLanes());
                tail = queue.append(tail, met & ~leaves, children, keys);
                size = found_.append(size, met & leaves, children, keys);
                if (!is_large) continue;
                prefetch(node.children[i + std::countr_zero(met) % lane_count]);
                prefetch(node.children[i + std::bit_width(met | 1) - 1]);
            }
        } while (++head < std::min(tail, max_nodes) && tail <= crowded * head);
        size_ = found_.append_within(size, queue, head, tail, limit);
    }

    /// Pops the nearest candidate of the latest round that has one within `limit`. Returns `end` if there is none.
    HWY_INLINE std::uint32_t take(float limit) {
        const std::int32_t last_rank = std::min(std::bit_cast<std::int32_t>(limit), 0x7f000000) | (max_a_round - 1);
        const Ints none = hn::Set(IntLanes(), 0x7fffffff);
        for (; rounds_ > 0; size_ = std::exchange(first_, firsts_[--rounds_])) {
            const Ints count = hn::Set(IntLanes(), static_cast<std::int32_t>(size_ - first_));
            Ints least = none, numbers = hn::Iota(IntLanes(), 0);
            std::size_t i = first_;
            do {
                // As in Waiting, a rank is a key with its index in the low bits.
                const Ints bits = hn::BitCast(IntLanes(), hn::LoadU(Lanes(), &found_.keys[i]));
                const Ints ranks = hn::Or(hn::And(bits, hn::Set(IntLanes(), 0x7fffffff & -max_a_round)), numbers);
                least = hn::Min(least, hn::IfThenElse(hn::Lt(numbers, count), ranks, none));
                numbers = numbers + hn::Set(IntLanes(), lane_count);
            } while ((i += lane_count) < size_);
            const std::int32_t rank = hn::GetLane(hn::MinOfLanes(IntLanes(), least));
            if (rank > last_rank) continue;
            const std::size_t nearest = first_ + (rank & (max_a_round - 1));
            found_.keys[nearest] = BvhBox::far;
            return found_.children[nearest];
        }
        return end;
    }

private:
    static constexpr std::size_t nodes_a_round = 24;
    /// A line that meets this many children of each node runs along a row of objects, and the nearest will stop it.
    static constexpr std::size_t crowded = 6;
    static constexpr int max_a_round = 256;
    static_assert(nodes_a_round * BvhNode::width < max_a_round);
    /// A line through a tree of this size opens about `nodes_a_round` nodes, and finds them in the cache. In a larger
    /// tree it pays to prefetch, and to visit the root's children by their keys, since the far ones seldom matter.
    static constexpr std::size_t max_nodes_in_one_round = 512;
    /// Once this many candidates are pending, a round tests a single node, so that no tree can overflow the list.
    static constexpr std::size_t room = 128;

    ChildList<room + max_a_round + std::size_t{Bvh::max_depth} * BvhNode::width> found_;
    /// The index at which each earlier round's candidates start.
    std::array<std::uint16_t, Bvh::max_depth + 1> firsts_;
    std::size_t rounds_ = 0, first_ = 0, size_ = 0;
};

/// Has the same contract as traverse().
template <class Tally, class Visit, class Prefetch = NoPrefetch>
HWY_INLINE void traverse_broad(const Bvh& bvh, const LineProbe& line, double limit, Tally& tally, const Visit& visit,
                               const Prefetch& prefetch = {}) {
    BroadWalk walk;
    float last_key = line.key(limit);
    for (std::uint32_t current = 0; current != BroadWalk::end; current = walk.take(last_key)) {
        if (current & BvhNode::leaf_bit) {
            last_key = line.key(visit(current & ~BvhNode::leaf_bit));
        } else {
            walk.spread(bvh, current, line, last_key, tally, prefetch);
        }
    }
}

}  // namespace hitlab::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
