#pragma once

#include "core/fit/search/part.hpp"

namespace hitlab::search {

/// The transform of each bone of a character in each of many poses. Parts stay in the rest pose and each probe is
/// transformed back to them, so that one part is fitted to all poses at once.
class Motions {
public:
    Motions(std::size_t poses, std::size_t bones) : bones_(bones), table_(poses * bones) {}

    /// Any scale or shear in `motion` is approximated by a uniform scale.
    void set(std::size_t pose, std::size_t bone, const Affine& motion) {
        assert(bone < bones_ && pose * bones_ < table_.size());
        const Transform parts = Transform::from(motion);
        const double scale = std::max(std::cbrt(std::abs(determinant(motion.linear))), 1e-6);
        const Mat3 turn = mat3_cast(parts.rotation) * scaling(glm::sign(parts.scale));
        table_[pose * bones_ + bone] = {turn, motion.offset, static_cast<float>(scale)};
    }

    /// Transforms a point of a bone from the rest pose into a pose.
    [[nodiscard]] Point posed(const Point& point, int bone, std::size_t pose) const {
        const Motion& motion = table_[pose * bones_ + bone];
        return motion.turn * (point * motion.scale) + motion.shift;
    }

    /// Transforms a probe from its pose into a bone's rest pose.
    [[nodiscard]] Probe at_rest(Probe probe, int bone) const {
        const Motion& motion = table_[probe.pose * bones_ + bone];
        const float shrink = 1 / motion.scale;
        probe.origin = (probe.origin - motion.shift) * motion.turn * shrink;
        probe.direction = probe.direction * motion.turn;
        probe.start *= shrink;
        probe.free_end *= shrink;
        probe.window_end *= shrink;
        return probe;
    }

    [[nodiscard]] bool is_near(const Point& center, float extent, int bone, const Probe& probe) const {
        return search::is_near(posed(center, bone, probe.pose), extent * table_[probe.pose * bones_ + bone].scale,
                               probe);
    }

private:
    struct Motion {
        glm::mat3 turn{1};
        Point shift{0};
        float scale = 1;
    };

    std::size_t bones_;
    std::vector<Motion> table_;
};

}  // namespace hitlab::search
