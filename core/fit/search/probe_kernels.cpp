// Tests eight probes against one part. Highway compiles this file once for each SIMD target and picks one at run time.

#include <hwy/cache_control.h>

#include <bit>

#include "core/fit/search/probe_pairs.hpp"

// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/fit/search/probe_kernels.cpp"
#include <hwy/foreach_target.h>
#include "core/base/lanes-inl.hpp"
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace hitlab::HWY_NAMESPACE {
namespace {

using search::Probe;

HWY_INLINE Floats all(float value) {
    return hn::Set(Lanes(), value);
}
HWY_INLINE Ints all_ints(std::uint32_t value) {
    return hn::Set(IntLanes(), static_cast<std::int32_t>(value));
}
HWY_INLINE Points all(const search::Point& point) {
    return {all(point.x), all(point.y), all(point.z)};
}
HWY_INLINE Floats clamped(Floats value, Floats low, Floats high) {
    return hn::Min(hn::Max(value, low), high);
}
HWY_INLINE Points moved(const Points& from, const Points& direction, Floats share) {
    return {hn::MulAdd(direction.x, share, from.x), hn::MulAdd(direction.y, share, from.y),
            hn::MulAdd(direction.z, share, from.z)};
}
HWY_INLINE hn::Mask<Lanes> are_equal(Ints a, Ints b) {
    return hn::RebindMask(Lanes(), hn::Eq(a, b));
}

/// One probe in each lane. Fields that a kernel does not use are not loaded.
struct Probes {
    Points origin, direction;
    Floats start, free_end, window_end;
    Ints kind, zones;

    /// Lane `i` gets `probe_at(i)`.
    template <class ProbeAt>
    static HWY_INLINE Probes load(const ProbeAt& probe_at) {
        static_assert(sizeof(Probe) == 48 && offsetof(Probe, window_end) == 32 && offsetof(Probe, kind) == 44 &&
                      offsetof(Probe, zones) == 45 && std::endian::native == std::endian::little);
        const auto [x, y, z, along_x] = columns(probe_at, 0);
        const auto [along_y, along_z, start, free_end] = columns(probe_at, 4);
        const std::array<Floats, 4> rest = columns(probe_at, 8);
        const Ints flags = hn::BitCast(IntLanes(), rest[3]);
        return {{x, y, z},
                {along_x, along_y, along_z},
                start,
                free_end,
                rest[0],
                hn::And(flags, all_ints(0xff)),
                hn::ShiftRight<8>(flags)};
    }

    [[nodiscard]] HWY_INLINE hn::Mask<Lanes> is(Probe::Kind wanted) const {
        return are_equal(kind, all_ints(static_cast<std::uint32_t>(wanted)));
    }

private:
    /// Loads and transposes four words of each probe, from `first` on. That is three times as fast as a gather.
    template <class ProbeAt>
    static HWY_INLINE std::array<Floats, 4> columns(const ProbeAt& probe_at, int first) {
        const auto words = [&](int lane) { return reinterpret_cast<const float*>(&probe_at(lane)) + first; };
#if HWY_TARGET == HWY_SCALAR
        return {hn::LoadU(Lanes(), words(0)), hn::LoadU(Lanes(), words(0) + 1), hn::LoadU(Lanes(), words(0) + 2),
                hn::LoadU(Lanes(), words(0) + 3)};
#else
        const auto row = [&](int lane) HWY_ATTR {
#if HWY_MAX_BYTES > 16
            const hn::Half<Lanes> half;
            return hn::Combine(Lanes(), hn::LoadU(half, words(lane + 4)), hn::LoadU(half, words(lane)));
#else
            return hn::LoadU(Lanes(), words(lane));
#endif
        };
        const Lanes d;
        const Floats a = row(0), b = row(1), c = row(2), e = row(3);
        const Floats low_ac = hn::InterleaveLower(d, a, c), low_be = hn::InterleaveLower(d, b, e);
        const Floats high_ac = hn::InterleaveUpper(d, a, c), high_be = hn::InterleaveUpper(d, b, e);
        return {hn::InterleaveLower(d, low_ac, low_be), hn::InterleaveUpper(d, low_ac, low_be),
                hn::InterleaveLower(d, high_ac, high_be), hn::InterleaveUpper(d, high_ac, high_be)};
#endif
    }
};

/// Loads the probes from `first` on. Past the end, the last one repeats.
HWY_INLINE Probes load_run(std::span<const Probe> probes, std::size_t first) {
    if (first + lane_count <= probes.size())
        return Probes::load([&](int lane) -> auto& { return probes[first + lane]; });
    return Probes::load([&](int lane) -> auto& { return probes[std::min(first + lane, probes.size() - 1)]; });
}

void mark_near_probes(std::span<const Probe> probes, std::span<const glm::vec4> balls, std::uint64_t* bits,
                      std::size_t words) {
    for (std::size_t first = 0; first < probes.size(); first += lane_count) {
        // The prefetch reaches into the next run, which usually follows. Prefetching past the end is harmless.
        const auto* ahead = reinterpret_cast<const char*>(&probes[first]) + 64 * sizeof(Probe);
        HWY_UNROLL(6)
        for (std::size_t byte = 0; byte < lane_count * sizeof(Probe); byte += 64) hwy::Prefetch(ahead + byte);
        const Probes some = load_run(probes, first);
        const std::uint64_t used = (1U << std::min<std::size_t>(probes.size() - first, lane_count)) - 1;
        std::uint64_t* word = bits + first / 64;
        for (const glm::vec4& ball : balls) {
            const Points offset = difference(some.origin, all(search::Point(ball)));
            const Floats t = clamped(hn::Neg(dot_xyz(offset, some.direction)), some.start, some.window_end);
            const Points gap = moved(offset, some.direction, t);
            const Floats radius = all(ball.w + search::reach / 2);
            *word |= (bits_of(hn::Lt(dot_xyz(gap, gap), radius * radius)) & used) << first % 64;
            word += words;
        }
    }
}

/// An entry of Approaches in each lane. The slots count from the part's first.
struct Approach {
    Floats distance;
    Points pull;
    Floats blend;
    Ints first, second;
};

/// The distance from the part's axis is convex along a line, so a probe's segment is closest at the line's minimum,
/// clamped to the segment.
HWY_INLINE std::array<Approach, 2> approach_round(const search::SearchPart& part, const Probes& probes) {
    const search::Point length = part.b - part.a;
    const Points axis = all(length), from = difference(probes.origin, all(part.a));
    const Floats zero = hn::Zero(Lanes()), one = all(1.0F);
    const Floats from_along = dot_xyz(from, probes.direction), axis_along = dot_xyz(axis, probes.direction);
    const Floats across = hn::Max(hn::NegMulAdd(axis_along, axis_along, all(dot(length, length))), all(1e-9F));
    const Floats fraction = hn::NegMulAdd(from_along, axis_along, dot_xyz(from, axis)) / across;
    const Floats best = hn::MulSub(axis_along, clamped(fraction, zero, one), from_along);
    const auto within = [&](Floats low, Floats high) HWY_ATTR {
        const Points point = moved(from, probes.direction, clamped(best, low, high));
        const Floats share = clamped(dot_xyz(point, axis) * all(1 / (dot(length, length) + 1e-12F)), zero, one);
        const Points away = moved(point, axis, hn::Neg(share));
        const Floats apart = hn::Sqrt(dot_xyz(away, away));
        const Floats inward = all(-1.0F) / (apart + all(1e-9F));
        return Approach{apart - all(part.radius),
                        {away.x * inward, away.y * inward, away.z * inward},
                        share,
                        all_ints(0),
                        all_ints(1)};
    };
    return {within(probes.start, probes.free_end), within(probes.free_end, probes.window_end)};
}

/// Along a line the distance from each plane is linear, and the part's is their maximum. Its minimum is about where the
/// entry plane and the exit plane are equally far.
HWY_INLINE std::array<Approach, 2> approach_planes(const search::SearchPart& part, const Probes& probes) {
    const Lanes d;
    const search::Planes& planes = part.planes;
    // A plane's index goes into the low bits of its value, so that the maximum also identifies the plane.
    const Ints index_bits = all_ints(search::Planes::capacity - 1);
    const auto tagged = [&](Floats values, Ints index) HWY_ATTR {
        return hn::BitCast(d, hn::Or(hn::AndNot(index_bits, hn::BitCast(IntLanes(), values)), index));
    };
    const auto index_of = [&](Floats values) HWY_ATTR { return hn::And(hn::BitCast(IntLanes(), values), index_bits); };
    const Floats lowest = all(-0x1p60F);  // Its tag is 0.

    // Plane i is heights[i] + t * slopes[i] away.
    const Points from = difference(probes.origin, all(part.center));
    HWY_ALIGN_MAX std::array<float, std::size_t{search::Planes::capacity} * lane_count> heights, slopes;
    Floats last_in = lowest, first_out = lowest;
    Ints index = hn::Zero(IntLanes());
    for (std::size_t i = 0; i < static_cast<std::size_t>(planes.count); ++i, index = index + all_ints(1)) {
        const Points normal{all(planes.x[i]), all(planes.y[i]), all(planes.z[i])};
        const Floats height = hn::MulAdd(
            normal.x, from.x, hn::MulAdd(normal.y, from.y, hn::MulSub(normal.z, from.z, all(planes.offset[i]))));
        const Floats slope = dot_xyz(normal, probes.direction);
        hn::Store(height, d, &heights[i * lane_count]);
        hn::Store(slope, d, &slopes[i * lane_count]);
        const Floats crossing = tagged(height / (hn::Abs(slope) + all(1e-12F)), index);
        last_in = hn::Max(last_in, by_sign(slope, crossing, lowest));
        first_out = hn::Max(first_out, by_sign(slope, lowest, crossing));
    }
    const Ints in = index_of(last_in), out = index_of(first_out);
    const auto slope_of = [&](Ints plane) HWY_ATTR {
        return hn::GatherIndex(d, slopes.data(),
                               hn::ShiftLeft<std::countr_zero(unsigned{lane_count})>(plane) + hn::Iota(IntLanes(), 0));
    };
    const Floats in_slope = slope_of(in), out_slope = slope_of(out);
    const Floats per_slope = all(1.0F) / hn::Max(out_slope - in_slope, all(1e-9F));
    // Each of the two heights is its crossing times its slope.
    const Floats best =
        hn::MulSub(last_in, hn::Abs(in_slope) + all(1e-12F), first_out * (hn::Abs(out_slope) + all(1e-12F))) *
        per_slope;

    const Floats free_t = clamped(best, probes.start, probes.free_end);
    const Floats window_t = clamped(best, probes.free_end, probes.window_end);
    Floats free_top = lowest, window_top = lowest;
    index = hn::Zero(IntLanes());
    for (std::size_t i = 0; i < static_cast<std::size_t>(planes.count); ++i, index = index + all_ints(1)) {
        const Floats height = hn::Load(d, &heights[i * lane_count]), slope = hn::Load(d, &slopes[i * lane_count]);
        free_top = hn::Max(free_top, tagged(hn::MulAdd(slope, free_t, height), index));
        window_top = hn::Max(window_top, tagged(hn::MulAdd(slope, window_t, height), index));
    }
    const auto result = [&](Floats t, Floats distance) HWY_ATTR {
        const Ints top = index_of(distance);
        const auto is_blend = hn::And(hn::Eq(t, best), hn::Or(are_equal(top, in), are_equal(top, out)));
        const auto is_shared = hn::RebindMask(IntLanes(), is_blend);
        return Approach{distance, moved(from, probes.direction, t),
                        hn::IfThenElseZero(is_blend, hn::Neg(in_slope) * per_slope), hn::IfThenElse(is_shared, in, top),
                        hn::IfThenElse(is_shared, out, top)};
    };
    return {result(free_t, free_top), result(window_t, window_top)};
}

template <bool Round, bool WithGradients>
HWY_FLATTEN void approach_all(const search::ApproachTask& task) {
    const Lanes d;
    const std::span<const std::uint32_t> indices = task.indices;
    for (std::size_t first = 0; first < indices.size(); first += lane_count) {
        std::array<const Probe*, lane_count> chosen{};
        HWY_UNROLL(8)
        for (std::size_t lane = 0; lane < lane_count; ++lane)
            chosen[lane] = task.probes + indices[std::min(first + lane, indices.size() - 1)];
        const Probes probes = Probes::load([&](int lane) -> auto& { return *chosen[lane]; });
        std::array<Approach, 2> found = Round ? approach_round(task.part, probes) : approach_planes(task.part, probes);
        const auto is_barred = are_equal(hn::And(probes.zones, all_ints(task.part.zone)), all_ints(0));
        found[1].distance = hn::IfThenElse(is_barred, all(1.0F), found[1].distance);

        const std::size_t pair = task.first_pair + first;
        HWY_UNROLL(2)
        for (std::size_t segment = 0; segment < 2; ++segment) {
            const auto& [distance, pull, blend, first_slot, second_slot] = found[segment];
            search::Approaches& out = task.approaches[segment];
            hn::StoreU(distance, d, &out.distances[pair]);
            if constexpr (!WithGradients) continue;
            hn::StoreInterleaved4(pull.x, pull.y, pull.z, blend, d, &out.pulls[pair].x);
            const Ints slots = hn::Or(first_slot, hn::ShiftLeft<16>(second_slot));
            const hn::RebindToUnsigned<Lanes> words;
            hn::StoreU(hn::BitCast(words, slots) + hn::Set(words, task.first_slot * 0x10001), words, &out.slots[pair]);
        }
    }
}

void approach_part(const search::ApproachTask& task) {
    if (task.part.is_round())
        return task.with_gradients ? approach_all<true, true>(task) : approach_all<true, false>(task);
    return task.with_gradients ? approach_all<false, true>(task) : approach_all<false, false>(task);
}

double weigh_probes(std::span<const Probe> probes, const search::Objective& objective,
                    const std::array<const float*, 2>& distances, const std::array<float*, 2>& weights) {
    const Lanes d;
    const Floats one = all(1.0F), half = all(0.5F), per_smoothing = all(1 / objective.smoothing);
    const Floats leak_weight = all(objective.leak_weight), witness_weight = all(objective.witness_weight);
    struct Step {
        Floats value, derivative;
    };
    // A smooth step, from 0 inside a part to 1 outside.
    const auto step = [&](Floats distance, hn::Mask<Lanes> applies, Floats otherwise) HWY_ATTR {
        const Floats x = distance * per_smoothing;
        const Floats softness = one / hn::Sqrt(hn::MulAdd(x, x, one));
        return Step{hn::IfThenElse(applies, hn::MulAdd(half * x, softness, half), otherwise),
                    hn::IfThenElseZero(applies, half * per_smoothing * softness * softness * softness)};
    };
    Floats sum = hn::Zero(d);
    for (std::size_t first = 0; first < probes.size(); first += lane_count) {
        const Probes some = load_run(probes, first);
        const Floats window = hn::LoadU(d, distances[1] + first);
        // A point has no free segment.
        const Step clear = step(hn::LoadU(d, distances[0] + first), hn::Gt(some.free_end, some.start), one);
        const Step leak = step(window, hn::Not(some.is(Probe::Kind::miss)), hn::Zero(d));
        const Floats stopped = hn::NegMulAdd(leak.value, leak_weight, one);

        const Floats outside = hn::Max(hn::MulAdd(window, per_smoothing, all(0.3F)), hn::Zero(d));
        const auto is_witness = some.is(Probe::Kind::witness);
        const Floats cost =
            hn::IfThenElse(is_witness, witness_weight * outside, hn::NegMulAdd(clear.value, stopped, one));
        sum = sum + hn::IfThenElseZero(hn::FirstN(d, probes.size() - first), cost);
        // Retreating from a phantom is never penalised, even where that would leave a leak, which weighs more.
        hn::StoreU(hn::Neg(clear.derivative) * hn::Max(stopped, hn::Zero(d)), d, weights[0] + first);
        const Floats by_witness = hn::IfThenElseZero(hn::Gt(outside, hn::Zero(d)), witness_weight * per_smoothing);
        hn::StoreU(hn::IfThenElse(is_witness, by_witness, leak.derivative * clear.value * leak_weight), d,
                   weights[1] + first);
    }
    return hn::GetLane(hn::SumOfLanes(d, sum));
}

}  // namespace
}  // namespace hitlab::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace hitlab {

HWY_EXPORT(mark_near_probes);
HWY_EXPORT(approach_part);
HWY_EXPORT(weigh_probes);

void search::mark_near(std::span<const Probe> probes, std::span<const glm::vec4> balls, std::uint64_t* bits,
                       std::size_t words) {
    HWY_DYNAMIC_DISPATCH(mark_near_probes)(probes, balls, bits, words);
}

void search::approach_each(const ApproachTask& task) {
    HWY_DYNAMIC_DISPATCH(approach_part)(task);
}

double search::weigh(std::span<const Probe> probes, const Objective& objective,
                     const std::array<const float*, 2>& distances, const std::array<float*, 2>& weights) {
    return HWY_DYNAMIC_DISPATCH(weigh_probes)(probes, objective, distances, weights);
}

}  // namespace hitlab
#endif
