// The vectors that the SIMD kernels work in.
// Compiled once for each SIMD target: the guard below is Highway's, and lets each pass through.

#if defined(HITLAB_BASE_LANES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef HITLAB_BASE_LANES_INL
#undef HITLAB_BASE_LANES_INL
#else
#define HITLAB_BASE_LANES_INL
#endif

#include <hwy/highway.h>

#include <array>
#include <cstdint>

HWY_BEFORE_NAMESPACE();
namespace hitlab::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

inline constexpr int max_lanes = 8;
/// Eight floats where the target has them; loops step by `lane_count`.
using Lanes = hn::CappedTag<float, max_lanes>;
using Floats = hn::Vec<Lanes>;
using IntLanes = hn::RebindToSigned<Lanes>;
using Ints = hn::Vec<IntLanes>;
inline constexpr int lane_count = static_cast<int>(hn::MaxLanes(Lanes()));

HWY_INLINE Floats splat(double value) {
    return hn::Set(Lanes(), static_cast<float>(value));
}

template <class Tag = Lanes>
HWY_INLINE unsigned bits_of(hn::Mask<std::type_identity_t<Tag>> mask, Tag tag = {}) {
    std::array<std::uint8_t, 8> bytes{};
    hn::StoreMaskBits(tag, mask, bytes.data());
    return bytes[0];
}

/// Chooses by the sign bit, also that of a zero or a NaN.
HWY_INLINE Floats by_sign(Floats sign, Floats if_set, Floats if_clear) {
#if HWY_TARGET == HWY_SCALAR || HWY_TARGET == HWY_EMU128
    return hn::IfThenElse(hn::RebindMask(Lanes(), hn::Lt(hn::BitCast(IntLanes(), sign), hn::Zero(IntLanes()))), if_set,
                          if_clear);
#else
    return hn::IfNegativeThenElse(sign, if_set, if_clear);
#endif
}

/// One point in each lane.
struct Points {
    Floats x, y, z;
};

HWY_INLINE Points difference(const Points& a, const Points& b) {
    return {a.x - b.x, a.y - b.y, a.z - b.z};
}
HWY_INLINE Floats dot_xy(const Points& a, const Points& b) {
    return hn::MulAdd(a.x, b.x, a.y * b.y);
}
HWY_INLINE Floats dot_xyz(const Points& a, const Points& b) {
    return hn::MulAdd(a.z, b.z, dot_xy(a, b));
}

}  // namespace hitlab::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
