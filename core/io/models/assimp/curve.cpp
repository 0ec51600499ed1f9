#include "core/io/models/assimp/curve.hpp"

#include <algorithm>

#include "core/base/text.hpp"

namespace hitlab::assimp {
namespace {

using CurveEnd = Curve::Extrapolation::Mode;
constexpr std::size_t max_repeated_keys = 2'000'000;

double bezier_at(double p0, double p1, double p2, double p3, double t) {
    const double u = 1 - t;
    return u * u * (u * p0 + 3 * t * p1) + t * t * (3 * u * p2 + t * p3);
}

/// Returns the parameter at which a Bezier segment has used `share` of its time.
double bezier_parameter(double out_share, double in_share, double share) {
    constexpr double same_share = 1e-6;
    if (std::abs(out_share - 1.0 / 3) + std::abs(in_share - 1.0 / 3) < same_share) return share;
    constexpr int halvings = 32;
    double low = 0, high = 1;
    for (int i = 0; i < halvings; ++i) {
        const double middle = (low + high) / 2;
        (bezier_at(0, out_share, 1 - in_share, 1, middle) < share ? low : high) = middle;
    }
    return (low + high) / 2;
}

/// Baked keys are evenly spaced, so a guess mostly saves the search.
auto first_key_after(std::span<const Curve::Key> keys, double seconds) {
    const double share = (seconds - keys.front().seconds) / (keys.back().seconds - keys.front().seconds);
    if (share >= 0 && share < 1) {
        const auto guess = keys.begin() + static_cast<std::ptrdiff_t>(share * static_cast<double>(keys.size() - 1));
        if (guess->seconds <= seconds && seconds < (guess + 1)->seconds) return guess + 1;
    }
    return std::ranges::upper_bound(keys, seconds, {}, &Curve::Key::seconds);
}

double between_keys(std::span<const Curve::Key> keys, double seconds) {
    const auto next = first_key_after(keys, seconds);
    if (next == keys.begin()) return next->value;
    const Curve::Key& from = *(next - 1);
    if (next == keys.end() || from.seconds == seconds) return from.value;
    const double span = next->seconds - from.seconds;
    const double share = (seconds - from.seconds) / span;
    switch (from.interpolation) {
        case Curve::Interpolation::step: return from.value;
        case Curve::Interpolation::step_to_next: return next->value;
        case Curve::Interpolation::linear: return from.value + (next->value - from.value) * share;
        case Curve::Interpolation::bezier: break;
    }
    return bezier_at(from.value, from.value + from.out.slope * from.out.share * span,
                     next->value - next->in.slope * next->in.share * span, next->value,
                     bezier_parameter(from.out.share, next->in.share, share));
}

bool is_cyclic(const Curve::Extrapolation& end) {
    return end.mode != CurveEnd::constant && end.mode != CurveEnd::slope && end.cycles > 0;
}

}  // namespace

Result<> Curve::check() const {
    for (const Key& key : keys) {
        if (!std::isfinite(key.seconds + key.value + key.in.slope + key.out.slope + key.in.share + key.out.share))
            return fail("a key is not a finite number");
    }
    if (!std::ranges::is_sorted(keys, {}, &Key::seconds)) return fail("the times of a curve are not in order");
    return {};
}

double Curve::at(double seconds) const {
    assert(!keys.empty());
    const Key &first = keys.front(), &last = keys.back();
    const bool is_before = seconds < first.seconds;
    const double period = last.seconds - first.seconds;
    if ((!is_before && seconds <= last.seconds) || period == 0) return between_keys(keys, seconds);
    const Extrapolation& end = is_before ? before : after;
    const Key& edge = is_before ? first : last;
    if (end.mode == CurveEnd::slope)
        return edge.value + (is_before ? first.out : last.in).slope * (seconds - edge.seconds);
    if (!is_cyclic(end)) return edge.value;

    const double periods = std::abs(seconds - edge.seconds) / period;
    const double cycle = std::min(std::floor(periods), end.cycles - 1);
    const double share = std::min(periods - cycle, 1.0);
    const bool is_reflected = end.mode == CurveEnd::mirror && std::fmod(cycle, 2) == 0;
    const double value =
        between_keys(keys, std::lerp(first.seconds, last.seconds, is_reflected != is_before ? 1 - share : share));
    if (end.mode != CurveEnd::repeat_with_offset) return value;
    return value + (last.value - first.value) * (is_before ? -1 : 1) * (cycle + 1);
}

bool Curve::is_constant() const {
    return keys.size() == 1 || std::ranges::all_of(keys, [&](const Key& key) {
               return key.value == keys[0].value && key.in.slope == 0 && key.out.slope == 0;
           });
}

Result<> Curve::add_key_times(double start, double end, std::vector<KeyTime>& times) const {
    assert(!keys.empty());
    const double first = keys.front().seconds, last = keys.back().seconds, period = last - first;
    // The cycles are numbered from the keys' own, which is 0.
    double lowest = 0, highest = 0;
    if (period > 0 && is_cyclic(before)) lowest = std::clamp(std::floor((start - first) / period), -before.cycles, 0.0);
    if (period > 0 && is_cyclic(after)) highest = std::clamp(std::floor((end - first) / period), 0.0, after.cycles);
    if ((highest - lowest) * static_cast<double>(keys.size()) + static_cast<double>(times.size()) > max_repeated_keys &&
        highest > lowest)
        return fail("a curve repeats to more than {} keys", with_commas(max_repeated_keys));
    for (auto cycle = static_cast<int>(lowest); cycle <= static_cast<int>(highest); ++cycle) {
        const bool is_reflected = cycle % 2 != 0 && (cycle < 0 ? before : after).mode == CurveEnd::mirror;
        for (std::size_t i = 0; i < keys.size(); ++i) {
            const Key &key = keys[i], &previous = keys[i == 0 ? 0 : i - 1];
            const double seconds = (is_reflected ? first + last - key.seconds : key.seconds) + cycle * period;
            if (seconds < start || seconds > end) continue;
            times.push_back({seconds, highest > lowest || previous.interpolation == Interpolation::step ||
                                          key.interpolation == Interpolation::step_to_next ||
                                          (i > 0 && previous.seconds == key.seconds)});
        }
    }
    return {};
}

}  // namespace hitlab::assimp
