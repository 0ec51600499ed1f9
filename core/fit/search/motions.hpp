#pragma once

#include "core/fit/search/part.hpp"

namespace hitlab::search {

/// The transform of each bone of a character in each of many poses. Parts stay in the rest pose and each probe is
/// transformed back to them, so that one part is fitted to all poses at once.
class Motions {
public:
    Motions(std::size_t poses, std::size_t bones) : bones_(bones), table_(poses * bones) {}

    void set(std::size_t pose, std::size_t bone, const Affine& motion) {
        assert(bone < bones_ && pose * bones_ < table_.size());
        constexpr double thinnest_scale = 1e-4;
        const Vec3 scale = column_lengths(motion.linear);
        const double largest = std::max(max_component(scale), thinnest_scale);
        // A bone that is flattened, or scaled to nothing, counts as very small.
        const bool has_volume =
            std::abs(determinant(motion.linear)) > std::pow(thinnest_scale, 2) * std::pow(largest, 3) &&
            largest > thinnest_scale;
        const Mat3 linear = has_volume ? motion.linear : Mat3(thinnest_scale);
        table_[pose * bones_ + bone] = {linear, motion.offset,
                                        static_cast<float>(has_volume ? largest : thinnest_scale), inverse(linear)};
    }

    /// Transforms a point of a bone from the rest pose into a pose.
    [[nodiscard]] Point posed(const Point& point, int bone, std::size_t pose) const {
        const Motion& motion = table_[pose * bones_ + bone];
        return motion.linear * point + motion.shift;
    }

    /// Transforms a probe from its pose into a bone's rest pose.
    [[nodiscard]] Probe at_rest(Probe probe, int bone) const {
        const Motion& motion = table_[probe.pose * bones_ + bone];
        probe.origin = motion.back * (probe.origin - motion.shift);
        probe.direction = motion.back * probe.direction;
        const float stretch = length(probe.direction);
        probe.direction *= 1 / stretch;
        probe.start *= stretch;
        probe.free_end *= stretch;
        probe.window_end *= stretch;
        return probe;
    }

    [[nodiscard]] bool is_near(const Point& center, float extent, int bone, const Probe& probe) const {
        return search::is_near(posed(center, bone, probe.pose), extent * table_[probe.pose * bones_ + bone].scale,
                               probe);
    }

private:
    struct Motion {
        glm::mat3 linear{1};
        Point shift{0};
        /// The largest scale along an axis.
        float scale = 1;
        glm::mat3 back{1};
    };

    std::size_t bones_;
    std::vector<Motion> table_;
};

}  // namespace hitlab::search
