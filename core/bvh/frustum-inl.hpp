// Takes a packet of rays that share an origin or a direction through a BVH.
//
// Such a ray has two degrees of freedom, so it is a point in a picture, and a box covers a rectangle there. One test of
// the packet's frustum finds the rectangles of a node's eight children, and a few byte comparisons the rays in each.

#if defined(HITLAB_BVH_FRUSTUM_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef HITLAB_BVH_FRUSTUM_INL
#undef HITLAB_BVH_FRUSTUM_INL
#else
#define HITLAB_BVH_FRUSTUM_INL
#endif

#include "core/bvh/traverse-inl.hpp"
#include "core/geometry/triangle_cast.hpp"

HWY_BEFORE_NAMESPACE();
namespace hitlab::HWY_NAMESPACE {

inline constexpr int packet_size = 64;
/// A bit for each ray of a packet.
using RayMask = std::uint64_t;

template <class T>
struct alignas(32) PerRay : std::array<T, packet_size> {};

template <class Visit>
HWY_INLINE void for_each_ray(RayMask rays, const Visit& visit) {
    for (; rays != 0; rays &= rays - 1) visit(std::countr_zero(rays));
}

/// Rays in world space that have one origin or else one direction.
struct RayPacket {
    bool is_parallel;
    /// Those of a ray near the middle. The direction has unit length.
    Vec3 origin, direction;
    /// What differs: each ray's unit direction, or, if they are parallel, its offset from `origin`.
    std::array<PerRay<float>, 3> own;
    /// No coordinate of `own` is larger than this.
    double own_size;
};

/// A packet in the space of one tree. Depth runs along the dominant axis of the middle ray, from the packet's origin.
/// At depth z, the ray (u, v) is at `shear` * z + (u, v) * w, where w is z, or 1 if the rays are parallel.
class Frustum {
public:
    /// `origin` is the packet's in the tree's space, and `margin` its rounding error. Returns false if the rays are too
    /// far from the tree for floats, or too far apart to gain by going together.
    HWY_INLINE bool aim(const Bvh& bvh, const RayPacket& packet, const Mat3& to_local, const Vec3& origin,
                        double margin) {
        const Vec3 heading = to_local * packet.direction, start = origin - bvh.origin;
        is_parallel_ = packet.is_parallel;
        axes_ = ShearedRay::axes_along(heading);
        const double speed = std::abs(component(heading, axes_.z));
        forward_ = component(heading, axes_.z) < 0 ? -1 : 1;
        shear_ = Vec2(component(heading, axes_.x), component(heading, axes_.y)) / speed;
        const double gain = max_component(absolute(to_local[0]) + absolute(to_local[1]) + absolute(to_local[2]));
        const double size = max_magnitude(start) + bvh.reach + (is_parallel_ ? gain * packet.own_size : 0);
        if (!(size <= NearLine::farthest * bvh.reach)) return false;

        const float least = project(packet, to_local, static_cast<float>(speed));
        // A transform that squeezes the direction magnifies its rounding error.
        if (!is_parallel_ && !(8 * least >= gain)) return false;
        const float skipped = is_parallel_ ? least : 0;
        from_ = {component(start, axes_.x) + double{shear_.x} * skipped,
                 component(start, axes_.y) + double{shear_.y} * skipped,
                 component(start, axes_.z) * forward_ + skipped};
        error_ = static_cast<float>(float_error * size * (is_parallel_ ? 4 : 1 + gain / least) + margin);

        const float width = (high_.x - low_.x + high_.y - low_.y) * (is_parallel_ ? 1 : static_cast<float>(size));
        if (!(square(width) * static_cast<double>(bvh.nodes.size()) <= max_nodes * square(bvh.reach))) return false;
        prepare_tests(skipped);
        return true;
    }

    /// Ends a ray at a distance in world units. At -infinity it meets nothing more.
    HWY_INLINE void set_limit(int ray, double distance) {
        limit_[ray] = static_cast<float>(distance) * speed_[ray] + start_[ray];
    }
    HWY_INLINE void set_limits(const PerRay<float>& distances) {
        const Lanes d;
        for (int i = 0; i < packet_size; i += lane_count) {
            hn::Store(hn::MulAdd(hn::Load(d, &distances[i]), hn::Load(d, &speed_[i]), hn::Load(d, &start_[i])), d,
                      &limit_[i]);
        }
    }

    /// Calls `visit(leaf, rays)` for each leaf that some of `rays` may meet within their limits, the nearest first.
    template <class Visit>
    HWY_INLINE void traverse(const Bvh& bvh, RayMask rays, const ChildPrefetch& prefetch, const Visit& visit) {
        std::array<OpenNode, Bvh::max_depth + 1> stack;
        OpenNode* top = stack.data();
        open(*top, bvh.nodes[0], rays, prefetch);
        for (const std::int32_t last_rank = Waiting::rank_of(BvhBox::far);;) {
            const std::int32_t rank = top->waiting.take_first();
            const int slot = Waiting::slot_of(rank);
            const RayMask alive = rank > last_rank ? 0 : top->rays & reaching(top->depths[slot]);
            if (alive == 0) {
                if (top == stack.data()) return;
                --top;
                continue;
            }
            const RayMask inside = alive & within(*top, slot);
            if (inside == 0) continue;
            const std::uint32_t child = top->node->children[slot];
            if (child & BvhNode::leaf_bit) {
                visit(child & ~BvhNode::leaf_bit, inside);
            } else {
                open(*++top, bvh.nodes[child], inside, prefetch);
            }
        }
    }

    /// The axes of the tree that serve as x, y and z.
    [[nodiscard]] const glm::ivec3& axes() const { return axes_; }
    /// Returns points of the tree, in the order of axes(), as their offsets from the middle ray and their w.
    [[nodiscard]] HWY_INLINE Points sheared(const Points& p) const {
        const Floats depth = hn::MulSub(p.z, splat(forward_), splat(from_.z));
        return {hn::NegMulAdd(splat(shear_.x), depth, p.x - splat(from_.x)),
                hn::NegMulAdd(splat(shear_.y), depth, p.y - splat(from_.y)), is_parallel_ ? splat(1) : depth};
    }
    [[nodiscard]] glm::vec2 point_of(int ray) const { return {u_[ray], v_[ray]}; }
    /// Bounds the sum of the magnitudes of a ray's u and v.
    [[nodiscard]] float spread() const { return spread_; }
    /// How far the floats may misplace a point of the tree from a ray, along each axis.
    [[nodiscard]] float error() const { return error_; }

private:
    /// Rays whose picture covers about this many nodes share too few of them.
    static constexpr double max_nodes = 600;
    /// The rays' points are rounded to this many values on each axis.
    static constexpr float byte_range = 252;
    /// A direction that is only nearly of unit length gives depths that are only nearly right.
    static constexpr float stretch = 1 + 1e-5F;

    struct OpenNode {
        Waiting waiting;
        /// For each child, the depth at which the frustum enters it, and its lowest and highest u and v as bytes.
        alignas(32) std::array<float, BvhNode::width> depths;
        alignas(32) std::array<std::array<std::int32_t, BvhNode::width>, 4> rectangles;
        const BvhNode* node;
        RayMask rays;

        [[nodiscard]] HWY_INLINE Floats keys(const BvhNode& /*node*/, int i) const {
            return hn::Load(Lanes(), &depths[i]);
        }
    };

    /// One of the frustum's four sides crosses a box's plane at the depth (plane - offset) * rate. `cap` is infinite:
    /// positive if the frustum enters the box's slab there, and negative if it leaves.
    struct Side {
        float offset, rate, cap;
    };

    /// Finds each ray's point, and their bounds. Returns the least starting depth of parallel rays, and else the least
    /// speed along the depth.
    HWY_INLINE float project(const RayPacket& packet, const Mat3& to_local, float middle_speed) {
        const Lanes d;
        const auto row = [&](int axis, double sign) HWY_ATTR {
            return Points{splat(component(to_local[0], axis) * sign), splat(component(to_local[1], axis) * sign),
                          splat(component(to_local[2], axis) * sign)};
        };
        const Points to_x = row(axes_.x, 1), to_y = row(axes_.y, 1), to_z = row(axes_.z, forward_);
        Floats low_u = no_key(), low_v = low_u, least = low_u, high_u = hn::Neg(low_u), high_v = high_u;
        for (int i = 0; i < packet_size; i += lane_count) {
            const Points own{hn::Load(d, &packet.own[0][i]), hn::Load(d, &packet.own[1][i]),
                             hn::Load(d, &packet.own[2][i])};
            const Floats x = dot_xyz(to_x, own), y = dot_xyz(to_y, own), z = dot_xyz(to_z, own);
            const Floats per_w = is_parallel_ ? splat(1) : splat(1) / z;
            const Floats u = hn::NegMulAdd(splat(shear_.x), z, x) * per_w;
            const Floats v = hn::NegMulAdd(splat(shear_.y), z, y) * per_w;
            hn::Store(u, d, &u_[i]);
            hn::Store(v, d, &v_[i]);
            hn::Store((is_parallel_ ? splat(middle_speed) : z) * splat(stretch), d, &speed_[i]);
            hn::Store(is_parallel_ ? z : hn::Zero(d), d, &start_[i]);
            least = hn::Min(least, z);
            low_u = hn::Min(low_u, u);
            low_v = hn::Min(low_v, v);
            high_u = hn::Max(high_u, u);
            high_v = hn::Max(high_v, v);
        }
        low_ = {hn::GetLane(hn::MinOfLanes(d, low_u)), hn::GetLane(hn::MinOfLanes(d, low_v))};
        high_ = {hn::GetLane(hn::MaxOfLanes(d, high_u)), hn::GetLane(hn::MaxOfLanes(d, high_v))};
        return hn::GetLane(hn::MinOfLanes(d, least));
    }

    HWY_INLINE void prepare_tests(float skipped) {
        const Lanes d;
        spread_ = std::max(high_.x, -low_.x) + std::max(high_.y, -low_.y);
        middle_ = (low_ + high_) * 0.5F;
        to_bytes_ = byte_range / (high_ - low_ + 1e-30F);
        const hn::Rebind<std::int8_t, Lanes> bytes;
        for (int i = 0; i < packet_size; i += lane_count) {
            hn::StoreU(hn::DemoteTo(bytes, rounded(hn::Load(d, &u_[i]), 0)), bytes, &bytes_[0][i]);
            hn::StoreU(hn::DemoteTo(bytes, rounded(hn::Load(d, &v_[i]), 1)), bytes, &bytes_[1][i]);
            hn::Store(hn::Load(d, &start_[i]) - splat(skipped), d, &start_[i]);
        }
        for (int axis = 0; axis < 2; ++axis) {
            // The side with the highest u must be above a box's lower plane, and the opposite one below its upper one.
            for (const int is_upper : {0, 1}) {
                const float edge = is_upper ? low_[axis] : high_[axis], sign = is_upper ? -1 : 1;
                const float slope = shear_[axis] + (is_parallel_ ? 0 : edge);
                sides_[2 * axis + is_upper] = {is_parallel_ ? edge : 0, 1 / (slope + std::copysign(1e-20F, slope)),
                                               std::copysign(BvhBox::far, slope) * sign};
            }
        }
    }

    /// It never reverses the order of two values, so a ray in a rectangle stays in it.
    [[nodiscard]] HWY_INLINE Ints rounded(Floats values, int axis) const {
        const Floats scaled = (values - splat(middle_[axis])) * splat(to_bytes_[axis]);
        return hn::ConvertTo(IntLanes(), hn::Min(hn::Max(scaled, splat(-127)), splat(127)));
    }

    HWY_INLINE void open(OpenNode& into, const BvhNode& node, RayMask rays, const ChildPrefetch& prefetch) const {
        const Lanes d;
        const Floats error = splat(error_);
        const int is_backward = static_cast<int>(forward_ < 0);
        unsigned met = 0;
        for (int i = 0; i < BvhNode::width; i += lane_count) {
            const auto plane = [&](int axis, int is_upper)
                                   HWY_ATTR { return hn::Load(d, &node.planes[2 * axes_[axis] + is_upper][i]); };
            Floats enter =
                hn::Max(hn::MulSub(plane(2, is_backward), splat(forward_), splat(from_.z)) - error, hn::Zero(d));
            Floats leave = hn::MulSub(plane(2, 1 - is_backward), splat(forward_), splat(from_.z)) + error;
            const std::array<Floats, 4> planes{
                plane(0, 0) - splat(from_.x) - error, plane(0, 1) - splat(from_.x) + error,
                plane(1, 0) - splat(from_.y) - error, plane(1, 1) - splat(from_.y) + error};
            HWY_UNROLL(4)
            for (int side = 0; side < 4; ++side) {
                const Floats crossing = (planes[side] - splat(sides_[side].offset)) * splat(sides_[side].rate);
                enter = hn::Max(enter, hn::Min(crossing, splat(sides_[side].cap)));
                leave = hn::Min(leave, hn::Max(crossing, splat(sides_[side].cap)));
            }
            const auto is_met = hn::Le(enter, leave);
            met |= bits_of(is_met) << i;
            hn::Store(hn::IfThenElse(is_met, enter, no_key()), d, &into.depths[i]);

            // A box around the origin gets a rectangle that holds every ray.
            const Floats nearest = error * splat(1e-3);
            const Floats near = is_parallel_ ? enter : splat(1) / hn::Max(enter, nearest);
            const Floats far = is_parallel_ ? leave : splat(1) / hn::Max(leave, nearest);
            HWY_UNROLL(4)
            for (int side = 0; side < 4; ++side) {
                const Floats shear = splat(shear_[side / 2]);
                const auto seen_at = [&](Floats at) HWY_ATTR {
                    return is_parallel_ ? hn::NegMulAdd(shear, at, planes[side]) : hn::MulSub(planes[side], at, shear);
                };
                const Floats edge =
                    side % 2 == 0 ? hn::Min(seen_at(near), seen_at(far)) : hn::Max(seen_at(near), seen_at(far));
                hn::Store(rounded(hn::IfThenElseZero(is_met, edge), side / 2), IntLanes(), &into.rectangles[side][i]);
            }
        }
        into.waiting.fill(into, node);
        into.node = &node;
        into.rays = rays;
        for (; met != 0; met &= met - 1) prefetch(node.children[std::countr_zero(met)]);
    }

    /// Returns the rays whose limits are at or beyond a depth.
    [[nodiscard]] HWY_INLINE RayMask reaching(float depth) const {
        RayMask rays = 0;
        HWY_UNROLL(8)
        for (int i = 0; i < packet_size; i += lane_count)
            rays |= RayMask{bits_of(hn::Ge(hn::Load(Lanes(), &limit_[i]), splat(depth)))} << i;
        return rays;
    }

    /// Returns the rays in a child's rectangle.
    [[nodiscard]] HWY_INLINE RayMask within(const OpenNode& opened, int slot) const {
        const hn::CappedTag<std::int8_t, 32> d;
        const auto edge = [&](int side)
                              HWY_ATTR { return hn::Set(d, static_cast<std::int8_t>(opened.rectangles[side][slot])); };
        RayMask outside = 0;
        HWY_UNROLL(4)
        for (int i = 0; i < packet_size; i += static_cast<int>(hn::MaxLanes(d))) {
            const auto u = hn::Load(d, &bytes_[0][i]), v = hn::Load(d, &bytes_[1][i]);
            const auto is_out =
                hn::Or(hn::Or(hn::Lt(u, edge(0)), hn::Gt(u, edge(1))), hn::Or(hn::Lt(v, edge(2)), hn::Gt(v, edge(3))));
            std::array<std::uint8_t, sizeof(RayMask)> bits{};
            hn::StoreMaskBits(d, is_out, bits.data());
            outside |= std::bit_cast<RayMask>(bits) << i;
        }
        return ~outside;
    }

    /// For each ray: its point, and its depth at its start, at its limit, and gained in a unit of distance.
    PerRay<float> u_, v_, start_, limit_, speed_;
    std::array<PerRay<std::int8_t>, 2> bytes_;
    std::array<Side, 4> sides_;
    glm::ivec3 axes_;
    /// The point at depth 0 on the middle ray, relative to the tree's origin. Its z is multiplied by `forward_`.
    glm::vec3 from_;
    glm::vec2 shear_, low_, high_, middle_, to_bytes_;
    /// 1 or -1, as the rays run up or down their dominant axis.
    float forward_;
    float error_, spread_;
    bool is_parallel_;
};

}  // namespace hitlab::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
