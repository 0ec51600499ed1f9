#pragma once

#include "core/robot/pair_classes.hpp"

// Measures how well a robot's colliders tell whether it touches itself. See docs/robots.md.

namespace hitlab {

/// Its example is the pose of the widest false contact, if there is one.
struct PairFinding : ClassifiedPair {
    /// The shares of the poses in which the colliders touch, in which only they do (false positives), and in which only
    /// the visual meshes do (false negatives). Adjacent links are not tested.
    double touching = 0, false_contacts = 0, missed = 0;
    /// For a pair that is not ignored: the largest distance between the visual meshes while the colliders touch.
    double widest_false_contact = 0;
};

/// Two links whose colliders touch in a pose that the robot starts from, although the pair is not ignored.
struct StartingContact {
    std::string pose;
    LinkPair links;
    /// Whether their visual meshes touch too.
    bool is_real = false;
};

struct SelfCollision {
    std::vector<PairFinding> pairs;
    int poses = 0;
    /// The shares of the poses in which the visual meshes collide, in which only the colliders do, and in which only
    /// the visual meshes do. Ignored pairs do not count.
    double colliding = 0, false_alarms = 0, missed = 0;
    double widest_false_contact = 0;
    std::vector<StartingContact> starting_contacts;
    /// A pose in which no tested colliders touch, if one was found: a named one, or else one near the rest pose.
    JointValues free_pose;

    /// Returns the share of the poses in which the colliders and the visual meshes disagree.
    [[nodiscard]] double disagreement() const { return false_alarms + missed; }
};

/// Tests the first `poses` sampled poses. `pairs` come from classify_pairs(), and a `never` pair among them that is
/// seen to touch becomes `sometimes`. The result does not depend on the thread count. Fails only if cancelled.
Result<SelfCollision> survey_self_collision(const LinkShapes& shapes, std::span<const ClassifiedPair> pairs, int poses,
                                            Progress* progress = nullptr);

/// Returns whether two links' meshes touch, or come too near for any collider to pass between them.
bool meet_within_rounding(const LinkShapes& shapes, const LinkPair& pair, std::span<const Affine> places);

}  // namespace hitlab
