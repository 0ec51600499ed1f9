#pragma once

#include "core/walk/check/inspection.hpp"

namespace hitlab {

/// A level's colliders and visible meshes, indexed by object id.
struct Level {
    std::vector<Instance> colliders, surfaces;
};

/// A check that keeps what it has learnt, so that after an edit only the surroundings are checked again.
class LevelCheck {
public:
    /// Is given the findings so far, on the thread of the check. Traps and narrow openings come only at the end.
    using Preview = std::function<void(const std::vector<LevelFinding>&)>;

    /// `start` must be a stance of that player in the level.
    static Result<LevelCheck> run(Level level, const PlayerCapsule& player, const CharacterPose& start,
                                  const Aabb& region, Progress* progress = nullptr, const Preview& preview = {});
    /// Returns the check of an edited level. Fails if the player no longer fits at its start.
    [[nodiscard]] Result<LevelCheck> after(Level level, Progress* progress = nullptr) const;

    /// The gravest come first.
    [[nodiscard]] const std::vector<LevelFinding>& findings() const { return inspection_.findings(); }
    [[nodiscard]] const Reach& reach() const { return reach_; }
    [[nodiscard]] const PlayerCapsule& player() const { return player_; }
    [[nodiscard]] const World& colliders() const { return colliders_; }
    [[nodiscard]] const World& surfaces() const { return surfaces_; }

private:
    LevelCheck(Level level, const PlayerCapsule& player, const CharacterPose& start, const Aabb& region);
    Result<> finish(std::span<const Aabb> changed, Progress* progress, const Preview& preview);

    Level level_;
    World colliders_, surfaces_;
    PlayerCapsule player_;
    Reach reach_;
    Inspection inspection_;
};

}  // namespace hitlab
