// The steps of traverse(), for a caller that interleaves many rays and advances each one step at a time.

#if defined(HITLAB_BVH_DESCENT_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef HITLAB_BVH_DESCENT_INL
#undef HITLAB_BVH_DESCENT_INL
#else
#define HITLAB_BVH_DESCENT_INL
#endif

#include "core/bvh/traverse-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace hitlab::HWY_NAMESPACE {

/// The branchless traversal of one tree by one ray. A fork is a node that has unvisited children.
class Descent {
public:
    /// A ray with more forks than this cannot continue. That never happens in a balanced tree.
    static constexpr std::size_t max_forks = 11;
    /// Special values of `current`: the limit has culled the rest of the last fork, or no fork is left.
    static constexpr std::uint32_t passed = ~0U, end = passed - 1;

    Descent() { forks_[0].children.fill(end); }

    HWY_INLINE void start(const Bvh& bvh, float limit) {
        nodes_ = bvh.nodes.data();
        forks_[0].waiting = {};
        top_ = 0;
        current = 0;
        set_limit(limit);
    }
    /// The `end` sentinel has rank 0, which must stay within the limit.
    HWY_INLINE void set_limit(float limit) { last_rank_ = std::max(Waiting::rank_of(limit), Waiting::rank_of(0)); }

    [[nodiscard]] bool is_full() const { return top_ == max_forks; }

    /// Tests the current node.
    HWY_INLINE void open(const LineProbe& line) {
        const BvhNode& node = nodes_[current];
        const std::size_t top = top_;
        Waiting waiting;
        waiting.fill(line, node);
        top_ = top + static_cast<std::size_t>(waiting.within(last_rank_) != 0);
        forks_[top + 1].waiting = waiting;
        for (int i = 0; i < BvhNode::width; i += lane_count)
            hn::Store(hn::Load(Words(), &node.children[i]), Words(), &forks_[top + 1].children[i]);
    }

    /// Makes the nearest child of the last fork the current one.
    HWY_INLINE void choose() {
        const std::size_t top = top_;
        Fork& fork = forks_[top];
        Waiting waiting = fork.waiting;
        const unsigned slots = waiting.within(last_rank_);
        const std::uint32_t is_passed = 0U - static_cast<std::uint32_t>(slots == 0);
        current = fork.children[Waiting::slot_of(waiting.take_first())] | is_passed;
        fork.waiting = waiting;
        top_ = top - static_cast<std::size_t>((slots & (slots - 1)) == 0);
    }

    [[nodiscard]] std::uint32_t leaf() const { return current & ~BvhNode::leaf_bit; }

    std::uint32_t current;

private:
    using Words = hn::RebindToUnsigned<Lanes>;
    struct alignas(cache_line) Fork {
        Waiting waiting;
        alignas(32) std::array<std::uint32_t, BvhNode::width> children;
    };

    std::int32_t last_rank_;
    const BvhNode* nodes_;
    std::size_t top_;
    /// The first fork holds only the `end` sentinel.
    std::array<Fork, max_forks + 1> forks_;
};

}  // namespace hitlab::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
