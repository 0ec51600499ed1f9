#pragma once

#include "core/scene/figure.hpp"

namespace hitlab {

struct CrowdOptions {
    static constexpr int most = 2000;

    int count = 100;
    /// Each member plays one of these clips of the rig, chosen at random. There must be one.
    std::vector<int> clips;
    std::uint64_t seed = 1;
};

/// Copies of a character, whose model must have a rig. They stand in loose rows behind `place`, where it is in the
/// world, and each faces its own way and starts its clip at a time of its own.
std::vector<Object> crowd_of(const Object& character, const Affine& place, const CrowdOptions& options);

/// The hitboxes of many characters in a world of their own, posed as a game would in each frame.
class PosedCrowd {
public:
    /// All must have one model with a rig, and one collider. Their ids are their indices.
    explicit PosedCrowd(std::span<const Object> members);

    /// This many seconds after their start.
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
