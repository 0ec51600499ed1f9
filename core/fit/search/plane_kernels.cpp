// The nearest approach of a probe to a polyhedron, with all of its planes tested at once.
//
// Along a line, the distance from each plane is linear, and the part's is their maximum. That is least about where the
// plane through which the line enters and the one through which it leaves are equally far.

#include <bit>

#include "core/fit/search/part.hpp"

// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/fit/search/plane_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace hitlab::search::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Lanes = hn::CappedTag<float, 8>;
using Floats = hn::Vec<Lanes>;
constexpr int lane_count = static_cast<int>(hn::MaxLanes(Lanes()));
constexpr int index_bits = Planes::capacity - 1;

/// Writes each plane's index into the last bits of its value, so that a maximum also says whose it is.
HWY_INLINE Floats tagged(Floats values, int first) {
    const hn::RebindToSigned<Lanes> ints;
    return hn::BitCast(Lanes(),
                       hn::Or(hn::AndNot(hn::Set(ints, index_bits), hn::BitCast(ints, values)), hn::Iota(ints, first)));
}

HWY_INLINE std::uint8_t index_of_largest(Floats values) {
    return static_cast<std::uint8_t>(std::bit_cast<int>(hn::GetLane(hn::MaxOfLanes(Lanes(), values))) & index_bits);
}

Approaches approach_simd(const Planes& planes, const Point& center, const Probe& probe) {
    const Lanes d;
    const Floats lowest = hn::Set(d, -0x1p100F);  // Its tag is 0.
    const Point origin = probe.origin - center;
    // Plane i is heights[i] + t * slopes[i] away.
    HWY_ALIGN_MAX std::array<float, Planes::capacity> heights, slopes;
    Floats last_in = lowest;
    Floats first_out = lowest;
    for (int i = 0; i < planes.count; i += lane_count) {
        const Floats x = hn::Load(d, &planes.x[i]);
        const Floats y = hn::Load(d, &planes.y[i]);
        const Floats z = hn::Load(d, &planes.z[i]);
        const Floats height = hn::MulAdd(
            x, hn::Set(d, origin.x),
            hn::MulAdd(y, hn::Set(d, origin.y), hn::MulSub(z, hn::Set(d, origin.z), hn::Load(d, &planes.offset[i]))));
        const Floats slope =
            hn::MulAdd(x, hn::Set(d, probe.direction.x),
                       hn::MulAdd(y, hn::Set(d, probe.direction.y), z * hn::Set(d, probe.direction.z)));
        hn::Store(height, d, &heights[i]);
        hn::Store(slope, d, &slopes[i]);
        const Floats crossing = tagged(height / (hn::Abs(slope) + hn::Set(d, 1e-12F)), i);
        const auto enters = hn::Lt(slope, hn::Zero(d));
        last_in = hn::Max(last_in, hn::IfThenElse(enters, crossing, lowest));
        first_out = hn::Max(first_out, hn::IfThenElse(enters, lowest, crossing));
    }
    const std::uint8_t in = index_of_largest(last_in);
    const std::uint8_t out = index_of_largest(first_out);
    const float per_slope = 1 / std::max(slopes[out] - slopes[in], 1e-9F);
    const float best = (heights[in] - heights[out]) * per_slope;
    // No point of the line is nearer than this.
    if (heights[in] + best * slopes[in] > reach) return {};

    const float free_t = std::min(std::max(best, probe.start), probe.free_end);
    const float window_t = std::min(std::max(best, probe.free_end), probe.window_end);
    Floats free_top = lowest;
    Floats window_top = lowest;
    for (int i = 0; i < planes.count; i += lane_count) {
        const Floats height = hn::Load(d, &heights[i]);
        const Floats slope = hn::Load(d, &slopes[i]);
        free_top = hn::Max(free_top, tagged(hn::MulAdd(slope, hn::Set(d, free_t), height), i));
        window_top = hn::Max(window_top, tagged(hn::MulAdd(slope, hn::Set(d, window_t), height), i));
    }
    const auto result = [&](float t, std::uint8_t top) {
        const bool is_blend = (t == best) & ((top == in) | (top == out));
        return Approach{heights[top] + t * slopes[top], t, is_blend ? in : top, is_blend ? out : top,
                        is_blend ? -slopes[in] * per_slope : 0};
    };
    return {result(free_t, index_of_largest(free_top)), result(window_t, index_of_largest(window_top))};
}

}  // namespace
}  // namespace hitlab::search::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace hitlab::search {

HWY_EXPORT(approach_simd);

Approaches approach_planes(const Planes& planes, const Point& center, const Probe& probe) {
    return HWY_DYNAMIC_DISPATCH(approach_simd)(planes, center, probe);
}

}  // namespace hitlab::search
#endif
