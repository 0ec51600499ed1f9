#pragma once

#include "core/scene/figure.hpp"

namespace hitlab {

struct CrowdOptions {
    static constexpr int most = 2000;

    int count = 100;
    /// Each member plays one of these clips of the rig, chosen at random. There must be at least one.
    std::vector<int> clips;
    std::uint64_t seed = 1;
};

/// Returns copies of a character, whose model must have a rig. They stand in loose rows behind `place`, its world
/// transform, and each has a random heading and start time.
std::vector<Object> crowd_of(const Object& character, const Affine& place, const CrowdOptions& options);

/// The hitboxes of many characters in a world of their own, posed as a game would in each frame.
class PosedCrowd {
public:
    /// The members must share one rigged model and one collider. Their indices become their ids.
    explicit PosedCrowd(std::span<const Object> members);

    /// Poses the members at `time` seconds after their start.
    void pose(double time);
    [[nodiscard]] const World& world() const { return world_; }

private:
    struct Member {
        Affine place;
        int clip;
        double start, length;
    };

    Poser poser_;
    std::vector<Member> members_;
    std::vector<Affine> motions_;
    World world_;
};

}  // namespace hitlab
