#pragma once

#include <span>
#include <vector>

#include "core/base/math.hpp"
#include "core/base/result.hpp"

namespace hitlab::assimp {

/// A time at which a curve has a key, or may bend for another reason.
struct KeyTime {
    double seconds = 0;
    bool may_jump = false;
};

/// One number over time, as FBX and DAE define it.
struct Curve {
    enum class Interpolation : std::uint8_t { step, step_to_next, linear, bezier };
    /// A Bezier control point. `share` is the part of the segment's time that lies between it and its key.
    struct Handle {
        double share = 1.0 / 3;
        double slope = 0;
    };
    struct Key {
        double seconds = 0, value = 0;
        /// For the segment that follows the key.
        Interpolation interpolation = Interpolation::linear;
        Handle in, out;
    };
    struct Extrapolation {
        enum class Mode : std::uint8_t { constant, slope, repeat, repeat_with_offset, mirror };
        Mode mode = Mode::constant;
        double cycles = infinity;
    };

    std::vector<Key> keys;
    Extrapolation before, after;

    /// Fails unless the keys are finite and in order. The other members need that, and at least one key.
    [[nodiscard]] Result<> check() const;
    [[nodiscard]] double at(double seconds) const;
    [[nodiscard]] bool is_constant() const;
    /// Appends the times of the keys from `start` to `end`, with their repetitions. Fails for too many.
    Result<> add_key_times(double start, double end, std::vector<KeyTime>& times) const;
};

}  // namespace hitlab::assimp
